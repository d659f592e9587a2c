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

float tx_tanh(float x) {
    float t = tx_expm1(2.0 * min(without_sign(x), 10.0));
    precise float bottom = t + 2.0;
    return is_nan(x) ? x : with_sign(tx_divide(t, bottom), is_negative(x));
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
