// e^x = 2^n * e^r, where r is small enough for a short Taylor series.
#include "math/float.glsl"

// ln 2 in two parts. The first has few bits, so its product with an exponent is exact.
const vec2 LN2 = vec2(0.693359375, -2.12194440e-4);

// (e^r - 1 - r) / r^2
float exp_series(float r) {
    precise float series = fma(r, 1.0 / 40320.0, 1.0 / 5040.0);
    series = fma(r, fma(r, fma(r, series, 1.0 / 720.0), 1.0 / 120.0), 1.0 / 24.0);
    series = fma(r, fma(r, series, 1.0 / 6.0), 0.5);
    return series;
}

// e^(x.x + x.y) = 2^n * (1 + result.x + result.y)
vec2 exp_parts(vec2 x, out int n) {
    float bounded = clamp(x.x, -170.0, 170.0);
    precise float turns = nearest_whole(bounded * 1.44269504, n);
    precise float reduced = bounded - turns * LN2.x, correction = (bounded == x.x ? x.y : 0.0) - turns * LN2.y;
    vec2 r = ordered_sum(reduced, correction); // If the order is wrong, both are too small for that to matter.
    precise float rest = r.x * r.x * exp_series(r.x) + r.y * (1.0 + r.x);
    return vec2(r.x, rest);
}

// e^(x.x + x.y) * 2^shift
float scaled_exp(vec2 x, int shift) {
    int n;
    vec2 parts = exp_parts(x, n);
    vec2 head = ordered_sum(1.0, parts.x);
    precise float fraction = head.x + (head.y + parts.y);
    return is_nan(x.x) ? x.x : times_two_to(fraction, n + shift);
}

// With no low part to carry, it is enough to add the terms from the smallest up.
float tx_exp(float x) {
    int n;
    float bounded = clamp(x, -170.0, 170.0);
    precise float turns = nearest_whole(bounded * 1.44269504, n);
    precise float reduced = fma(turns, -LN2.x, bounded), correction = turns * -LN2.y, r = reduced + correction;
    precise float fraction = 1.0 + (reduced + fma(r * r, exp_series(r), correction));
    return is_nan(x) ? x : times(times(fraction, two_to(n >> 1)), two_to(n - (n >> 1)));
}

float tx_exp2(float x) {
    float bounded = clamp(x, -250.0, 250.0), whole = roundEven(bounded);
    precise float rest = bounded - whole;
    return is_nan(x) ? x : scaled_exp(exact_product(rest, 0.693147182), int(whole));
}

float tx_expm1(float x) {
    int n;
    vec2 parts = exp_parts(vec2(x, 0.0), n);
    // 2^n * (1 - 2^-n + parts), with the terms that may cancel added first.
    precise float fraction = ((1.0 - two_to(-clamp(n, -100, 100))) + parts.x) + parts.y;
    return is_nan(x) || is_zero(x) ? x : x < -18.0 ? -1.0 : times_two_to(fraction, n);
}
