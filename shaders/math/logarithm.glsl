// log(2^n * f) = n ln 2 + 2 atanh((f - 1) / (f + 1)), kept in two floats so that pow can multiply it by a large number.
#include "math/exponential.glsl"

// For a normal x, the t and n with |x| = (1 + t) * 2^n, and 1 + t between 1 / sqrt(2) and sqrt(2).
float split_near_one(float x, out float n) {
    int power = (int(magnitude(x)) - floatBitsToInt(0.707106781)) >> 23;
    n = float(power);
    precise float t = intBitsToFloat(int(magnitude(x)) - (power << 23)) - 1.0;
    return t;
}

// (2 atanh(s) - 2s) / s, from z = s^2.
float atanh_tail(float z) {
    precise float series = fma(z, fma(z, fma(z, fma(z, 2.0 / 11.0, 2.0 / 9.0), 2.0 / 7.0), 2.0 / 5.0), 2.0 / 3.0);
    return times(z, series);
}

// log |x|, for a normal x.
vec2 log_parts(float x) {
    float n, t = split_near_one(x, n);
    precise float reciprocal = 1.0 / (2.0 + t);
    precise float s = times(t, reciprocal);
    vec2 back = exact_product(s, t);
    precise float s_low = (((t - 2.0 * s) - back.x) - back.y) * reciprocal, z = times(s, s);
    precise float twice = 2.0 * s, tail = fma(s, atanh_tail(z), 2.0 * s_low * (1.0 + z));
    precise vec2 whole = n * LN2;
    vec2 fraction = ordered_sum(twice, tail), head = ordered_sum(whole.x, fraction.x);
    precise float rest = head.y + (whole.y + fraction.y);
    return ordered_sum(head.x, rest);
}

// The logarithm of x, given its value in the ordinary case.
float log_or_limit(float x, float ordinary) {
    return is_zero(x) ? -infinity() : is_negative(x) ? not_a_number() : is_finite(x) ? ordinary : x;
}

// The product of two numbers that are held in two floats each.
vec2 long_product(vec2 a, vec2 b) {
    vec2 head = exact_product(a.x, b.x);
    precise float rest = head.y + (a.x * b.y + a.y * b.x);
    return ordered_sum(head.x, rest);
}

// One float is enough here. As 2s = t - st, the error of s reaches only a term that is small beside the exact t.
float tx_log(float x) {
    float n, t = split_near_one(x, n);
    precise float s = t / (2.0 + t), half_square = times(0.5 * t, t);
    precise float small = fma(s, half_square + atanh_tail(times(s, s)), n * LN2.y) - half_square;
    vec2 head = ordered_sum(times(n, LN2.x), t);
    precise float result = head.x + (head.y + small);
    return log_or_limit(x, result);
}

float tx_log2(float x) { return log_or_limit(x, long_product(log_parts(x), vec2(1.44269502, 1.92596303e-8)).x); }
float tx_log10(float x) { return log_or_limit(x, long_product(log_parts(x), vec2(0.434294492, -1.01030501e-8)).x); }

float tx_log1p(float x) {
    vec2 sum = exact_sum(1.0, x);
    vec2 parts = log_parts(sum.x);
    precise float result = parts.x + (parts.y + sum.y / sum.x);
    return magnitude(x) < 0x33000000u ? x : log_or_limit(sum.x, result);
}
