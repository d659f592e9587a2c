// Hyperbolic functions through expm1 and log1p, which keeps them accurate near 0 and finite wherever their answer is.
#include "math/divide.glsl"
#include "math/logarithm.glsl"

float tx_sinh(float x) {
    float size = without_sign(x), t = tx_expm1(size);
    precise float near = 0.5 * (t + t / (t + 1.0));
    return is_nan(x) || magnitude(x) < 0x39000000u
               ? x
               : with_sign(size < 10.0 ? near : scaled_exp(vec2(size, 0.0), -1), is_negative(x));
}

float tx_cosh(float x) {
    float half_exp = scaled_exp(vec2(without_sign(x), 0.0), -1);
    precise float result = half_exp + 0.25 / min(half_exp, 1e30);
    return result;
}

// Below 1 this is a polynomial, fitted for the least relative error. Above, it is 1 - 2 / (e^2x + 1), whose second term
// is so small that a rough exponential will do.
float tx_tanh(float x) {
    float size = without_sign(x);
    precise float z = times(size, size);
    precise float series = fma(z, fma(z, fma(z, -0.000358451833, 0.00230136399), -0.00794610559), 0.021486657);
    series = fma(z, fma(z, fma(z, series, -0.0538798025), 0.133323446), -0.333332954);
    int n;
    precise float twice = 2.0 * min(size, 10.0), r = fma(nearest_whole(twice * 1.44269504, n), -0.693147181, twice);
    precise float power = fma(r, fma(r, fma(r, 1.0 / 720.0, 1.0 / 120.0), 1.0 / 24.0), 1.0 / 6.0);
    power = fma(r, fma(r, fma(r, power, 0.5), 1.0), 1.0);
    precise float result = size < 1.0 ? fma(times(size, z), series, size) : 1.0 - 2.0 / fma(power, two_to(n), 1.0);
    return is_nan(x) ? x : with_sign(result, is_negative(x));
}

// log(1 + near), or for a large x, where `near` overflows, log(2x).
float log_of_sum(float x, float near) {
    bool large = magnitude(x) > floatBitsToUint(1e9);
    precise float result = tx_log1p(large ? x : near) + (large ? 0.693147181 : 0.0);
    return result;
}

float tx_asinh(float x) {
    float size = without_sign(x);
    precise float near = size + size * size / (1.0 + tx_sqrt(1.0 + size * size));
    return with_sign(log_of_sum(size, near), is_negative(x));
}

float tx_acosh(float x) {
    precise float t = x - 1.0;
    precise float near = t + tx_sqrt(t * (t + 2.0));
    return is_nan(x) || x < 1.0 ? not_a_number() : log_of_sum(x, near);
}

float tx_atanh(float x) {
    precise float top = 2.0 * without_sign(x), bottom = 1.0 - without_sign(x);
    precise float result = 0.5 * tx_log1p(tx_divide(top, bottom));
    return magnitude(x) > 0x3f800000u ? not_a_number() : with_sign(result, is_negative(x));
}
