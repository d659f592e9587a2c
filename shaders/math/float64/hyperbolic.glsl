// Hyperbolic functions through expm1 and log1p, which keeps them accurate near 0 and finite wherever their answer is.
#include "math/float64/divide.glsl"
#include "math/float64/logarithm.glsl"

// Whether an odd function whose slope at 0 is 1 gives x itself.
bool is_own_value(double x) { return is_nan(x) || exponent_of(x) < -27; }

// t / (t + c), for a t that is not negative.
double share_of(double t, double c) {
    double bounded = min(t, 1e30lf);
    return long_quotient(dvec2(bounded, 0.0lf), exact_sum(bounded, c)).x;
}

double tx_sinh(double x) {
    double t = scaled_expm1(without_sign(x), -1);
    precise double size = fma(0.5lf, share_of(t, 0.5lf), t);
    return is_own_value(x) ? x : with_sign(size, is_negative(x));
}

double tx_cosh(double x) {
    double half_exp = scaled_exp(dvec2(without_sign(x), 0.0lf), -1);
    precise double result = half_exp + quotient_of(0.25lf, min(half_exp, 1e30lf));
    return result;
}

double tx_tanh(double x) {
    double size = share_of(scaled_expm1(times(without_sign(x), 2.0lf), 0), 2.0lf);
    return is_own_value(x) ? x : with_sign(size, is_negative(x));
}

// log(1 + near), or for a large x, where `near` overflows, log(2x).
double log_of_sum(double x, double near) {
    bool large = exponent_of(x) >= 60;
    precise double result = tx_log1p(large ? x : near) + (large ? 0.6931471805599453lf : 0.0lf);
    return result;
}

double tx_asinh(double x) {
    double size = without_sign(x), square = times(x, x);
    precise double near = size + quotient_of(square, 1.0lf + tx_sqrt(1.0lf + square));
    return is_own_value(x) ? x : with_sign(log_of_sum(size, near), is_negative(x));
}

double tx_acosh(double x) {
    precise double t = x - 1.0lf;
    precise double near = t + tx_sqrt(fma(t, t, 2.0lf * t));
    return is_nan(x) || x < 1.0lf ? double_nan() : log_of_sum(x, near);
}

double tx_atanh(double x) {
    double size = without_sign(x);
    double ratio = long_quotient(dvec2(times(size, 2.0lf), 0.0lf), ordered_sum(1.0lf, -size)).x;
    double result = size < 1.0lf ? times(tx_log1p(ratio), 0.5lf) : size == 1.0lf ? double_infinity() : double_nan();
    return is_own_value(x) ? x : with_sign(result, is_negative(x));
}
