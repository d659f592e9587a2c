// log z = log |z| + i atan2(y, x). On the cut along the negative axis, the sign of y's zero chooses the side.
#include "math/%angle.glsl"
#include "math/%logarithm.glsl"
#include "math/complex/compare.glsl"
#include "math/complex/real.glsl"

// log(z + rest) = n ln 2 + result, for a `rest` within the rounding of z's real part.
// With 2^n set aside, log |z| is log1p(x^2 + y^2 - 1) / 2. That sum cancels near |z| = 1, so its terms are exact.
Complex reduced_log(Complex z, Real rest, out Real n) {
    int power = exponent_of(z);
    power += int(power < 0);
    n = Real(power);
    Complex scaled = Complex(times_two_to(z.x, -power), times_two_to(z.y, -power));
    rest = times_two_to(rest, -power);
    Complex xx = exact_product(scaled.x, scaled.x), yy = exact_product(scaled.y, scaled.y);
    Complex first = exact_sum(xx.x, Real(-1)), second = exact_sum(first.x, yy.x);
    precise Real lost = ((first.y + second.y) + (xx.y + yy.y)) + rest * (2.0 * scaled.x + rest);
    precise Real excess = second.x + lost;
    return Complex(tx_isinf(z) ? Real(infinity()) : times(tx_log1p(excess), Real(0.5)), tx_atan2(z.y, z.x));
}

Complex log_of_sum(Complex z, Real rest) {
    Real n;
    Complex reduced = reduced_log(z, rest, n);
    precise Real size = n * log_of_two(n).x + (n * log_of_two(n).y + reduced.x);
    return Complex(size, reduced.y);
}

Complex tx_log(Complex z) { return log_of_sum(z, Real(0)); }

// NVIDIA's compiler loses the sign of a zero y in (1 + x, y), so the angle is that of the upper half plane, mirrored.
Complex tx_log1p(Complex z) {
    Complex sum = exact_sum(Real(1), z.x), upper = log_of_sum(Complex(sum.x, without_sign(z.y)), sum.y);
    return Complex(upper.x, with_sign(upper.y, is_negative(z.y)));
}

Complex tx_log2(Complex z) {
    Real n;
    Complex reduced = times(reduced_log(z, Real(0), n), log2_of_e(z.x));
    precise Real size = n + reduced.x;
    return Complex(size, reduced.y);
}

Complex tx_log10(Complex z) { return times(tx_log(z), log10_of_e(z.x)); }
