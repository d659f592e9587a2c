// log(2^n * f) = n ln 2 + 2 atanh((f - 1) / (f + 1)), kept in two floats so that pow can multiply it by a large number.
#include "math/exponential.glsl"

// The logarithm of x's fraction, taken between 1 / sqrt(2) and sqrt(2).
vec2 log_fraction(float x, out float n) {
    bool halve = fraction_of(x) > 1.41421356;
    n = float(exponent_of(x) + int(halve));
    precise float f = fraction_of(x) * (halve ? 0.5 : 1.0);
    precise float top = f - 1.0;
    vec2 bottom = exact_sum(f, 1.0);
    precise float reciprocal = 1.0 / bottom.x;
    precise float s = top * reciprocal;
    vec2 back = exact_product(s, bottom.x);
    precise float s_low = (((top - back.x) - back.y) - s * bottom.y) * reciprocal;
    precise float z = s * s;
    precise float series = fma(z, fma(z, fma(z, fma(z, 2.0 / 11.0, 2.0 / 9.0), 2.0 / 7.0), 2.0 / 5.0), 2.0 / 3.0);
    precise float head = 2.0 * s, rest = s * z * series + 2.0 * s_low * (1.0 + z);
    return exact_sum(head, rest);
}

// log |x|, for a normal x.
vec2 log_parts(float x) {
    float n;
    vec2 fraction = log_fraction(x, n);
    precise vec2 whole = n * LN2;
    vec2 head = exact_sum(whole.x, fraction.x);
    precise float rest = head.y + (whole.y + fraction.y);
    return exact_sum(head.x, rest);
}

// The logarithm of x, given its value in the ordinary case.
float log_or_limit(float x, float ordinary) {
    return is_zero(x) ? -infinity() : is_negative(x) ? not_a_number() : is_finite(x) ? ordinary : x;
}

// The product of two numbers that are held in two floats each.
vec2 long_product(vec2 a, vec2 b) {
    vec2 head = exact_product(a.x, b.x);
    precise float rest = head.y + (a.x * b.y + a.y * b.x);
    return exact_sum(head.x, rest);
}

float tx_log(float x) { return log_or_limit(x, log_parts(x).x); }
float tx_log2(float x) { return log_or_limit(x, long_product(log_parts(x), vec2(1.44269502, 1.92596303e-8)).x); }
float tx_log10(float x) { return log_or_limit(x, long_product(log_parts(x), vec2(0.434294492, -1.01030501e-8)).x); }

float tx_log1p(float x) {
    vec2 sum = exact_sum(1.0, x);
    vec2 parts = log_parts(sum.x);
    precise float result = parts.x + (parts.y + sum.y / sum.x);
    return magnitude(x) < 0x33000000u ? x : log_or_limit(sum.x, result);
}
