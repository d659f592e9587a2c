// Sine, cosine and tangent of x + iy, from those of x and the hyperbolic ones of y.
#include "math/complex/exponential.glsl"

// (cosh y, sinh y) = result * factor. The factor is 1 unless y is large, when it keeps the result from overflowing.
Complex cosh_and_sinh(Real y, out Real factor) {
    Real size = without_sign(y);
    bool large = size > Real(max_exponent(y) / 4);
    Real t = tx_expm1(large ? 0.5 * size : size);
    precise Real power = t + 1.0, ratio = tx_divide(t, power);
    precise Complex both = large ? Complex(0.5 * power) : Complex(1.0 + 0.5 * times(t, ratio), 0.5 * (t + ratio));
    factor = large ? without_sign(power) : Real(1);
    return Complex(without_sign(both.x), exponent_of(y) < -digits(y) ? y : with_sign(both.y, is_negative(y)));
}

// (turn.x cosh y, turn.y sinh y)
Complex stretched(Complex turn, Real y) {
    Real factor;
    Complex both = cosh_and_sinh(y, factor);
    return Complex(times_or_zero(times_or_zero(turn.x, both.x), factor),
                   times_or_zero(times_or_zero(turn.y, both.y), factor));
}

// If y is infinite, so is the result, even where x gives it no direction.
Complex tx_sin(Complex z) {
    Complex result = stretched(cis(z.x).yx, z.y);
    return Complex(result.x, is_infinite(z.y) && !is_finite(z.x) ? z.y : result.y);
}

Complex tx_cos(Complex z) {
    Complex result = stretched(cis(z.x), flip_if(true, z.y));
    return Complex(is_infinite(z.y) && !is_finite(z.x) ? without_sign(z.y) : result.x, result.y);
}

// (sin x cos x + i sinh y cosh y) / (cos^2 x + sinh^2 y), in which nothing cancels, even beside a pole.
Complex tx_tan(Complex z) {
    if (is_infinite(z.y)) return Complex(with_sign(Real(0), is_negative(z.x)), with_sign(Real(1), is_negative(z.y)));
    Real factor;
    Complex turn = cis(z.x), both = cosh_and_sinh(z.y, factor);
    both = times(both, factor);
    precise Real bottom = times(turn.x, turn.x) + times(both.y, both.y);
    Complex result = Complex(tx_divide(times(turn.y, turn.x), bottom), tx_divide(times(both.y, both.x), bottom));
    if (tx_isfinite(z) && factor > 1.0) result.y = with_sign(Real(1), is_negative(z.y));
    return Complex(is_exactly_zero(z.x) ? z.x : result.x, is_exactly_zero(z.y) ? z.y : result.y);
}
