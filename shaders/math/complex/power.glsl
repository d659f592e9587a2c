// Powers of complex numbers. As in numpy, a whole exponent under 100 in size is done by multiplying, so that i^2 is
// exactly -1, and any other as e^(w log z).
#include "math/complex/divide.glsl"
#include "math/complex/exponential.glsl"
#include "math/complex/logarithm.glsl"

// z^n from z^(n / 2). A loop would use up llvmpipe's iterations inside a reduction.
Complex power_step(Complex root, Complex z, int n) {
    Complex square = tx_square(root);
    return n <= 1 ? z : (n & 1) != 0 ? tx_multiply(square, z) : square;
}

// z^n, for n from 1 to 127.
Complex whole_power(Complex z, int n) {
    Complex power = power_step(power_step(power_step(z, z, n >> 5), z, n >> 4), z, n >> 3);
    return power_step(power_step(power_step(power, z, n >> 2), z, n >> 1), z, n);
}

Complex tx_pow(Complex z, Complex w) {
    if (is_zero(w.x) && is_zero(w.y)) return Complex(1, 0);
    if (tx_isnan(z) || tx_isnan(w)) return Complex(not_a_number());
    if (is_zero(z.x) && is_zero(z.y)) return Complex(w.x > 0.0 ? 0.0 : not_a_number());
    if (is_zero(w.y) && without_sign(w.x) < 100.0 && Real(int(w.x)) == w.x) {
        Complex power = whole_power(z, abs(int(w.x)));
        // Logarithms do better if the products overflowed into NaN, or underflowed before a reciprocal.
        bool tiny = exponent_of(power) < digits(w.x) - max_exponent(w.x);
        if (w.x > 0.0 && !tx_isnan(power)) return power;
        if (tx_isfinite(power) && !tiny) return tx_divide(Complex(1, 0), power);
    }
    Complex logarithm = tx_log(z);
    precise Complex product = Complex(times_or_zero(w.x, logarithm.x) - times_or_zero(w.y, logarithm.y),
                                      times_or_zero(w.x, logarithm.y) + times_or_zero(w.y, logarithm.x));
    return tx_exp(product);
}
