// The helpers of math/float.glsl, for doubles. A double is two words: the low one holds 32 bits of the fraction, and
// the high one the sign, the exponent and the other 20.
#include "math/float.glsl"

const uint INFINITY_WORD = 0x7ff00000u;

uint low_word(double x) { return unpackDouble2x32(x).x; }
uint high_word(double x) { return unpackDouble2x32(x).y; }
double from_words(uint low, uint high) { return packDouble2x32(uvec2(low, high)); }

double double_infinity() { return from_words(0u, INFINITY_WORD); }
double double_nan() { return from_words(0u, 0x7ff80000u); }

// The high word without the sign. Its last bit is set if the low word has any, so it compares with an even word as |x|
// does with the double that starts with that word and ends in zeros.
uint rough_magnitude(double x) { return (high_word(x) & ~SIGN_BIT) | uint(low_word(x) != 0u); }
bool is_nan(double x) { return rough_magnitude(x) > INFINITY_WORD; }
bool is_infinite(double x) { return rough_magnitude(x) == INFINITY_WORD; }
bool is_finite(double x) { return (high_word(x) & INFINITY_WORD) != INFINITY_WORD; }
bool is_negative(double x) { return high_word(x) >= SIGN_BIT; }
// Subnormals count as zero, since a driver may flush them.
bool is_zero(double x) { return (high_word(x) & INFINITY_WORD) == 0u; }
bool is_exactly_zero(double x) { return rough_magnitude(x) == 0u; }
bool is_normal(double x) { return is_finite(x) && !is_zero(x); }

// |a| < |b|, even for subnormals.
bool is_smaller(double a, double b) {
    uint a_high = high_word(a) & ~SIGN_BIT, b_high = high_word(b) & ~SIGN_BIT;
    return a_high == b_high ? low_word(a) < low_word(b) : a_high < b_high;
}

double without_sign(double x) { return from_words(low_word(x), high_word(x) & ~SIGN_BIT); }
double flip_if(bool flip, double x) { return from_words(low_word(x), high_word(x) ^ (flip ? SIGN_BIT : 0u)); }
double with_sign(double x, bool negative) {
    uvec2 words = unpackDouble2x32(x);
    return from_words(words.x, (words.y & ~SIGN_BIT) | (negative ? SIGN_BIT : 0u));
}

// For a normal x, |x| = fraction_of(x) * 2^exponent_of(x), with the fraction in [1, 2).
int exponent_of(double x) { return int((high_word(x) & INFINITY_WORD) >> 20) - 1023; }
double fraction_of(double x) { return from_words(low_word(x), (high_word(x) & 0x000fffffu) | 0x3ff00000u); }

// Both at once, and for a subnormal too, whose bits follow a 0 instead of a 1. No arithmetic sees the subnormal.
double split(double x, out int exponent) {
    precise double raised = fraction_of(x) - 1.0lf;
    double normal = is_zero(x) ? raised : x;
    exponent = exponent_of(normal) - (is_zero(x) ? 1022 : 0);
    return fraction_of(normal);
}

// 2^n, for n from -1022 to 1023.
double double_two_to(int n) { return from_words(0u, uint(n + 1023) << 20); }

// a * b, in this order, which NVIDIA's compiler keeps only for fma.
double times(double a, double b) {
    precise double result = fma(a, b, -0.0lf);
    return result;
}
dvec2 times(dvec2 a, double b) { return dvec2(times(a.x, b), times(a.y, b)); }
dvec4 times(dvec4 a, double b) { return dvec4(times(a.xy, b), times(a.zw, b)); }

// x * 2^n for any n, in two steps so that neither factor overflows.
double times_two_to(double x, int n) {
    n = clamp(n, -2044, 2046);
    return times(times(x, double_two_to(n >> 1)), double_two_to(n - (n >> 1)));
}

// The whole number nearest to an x under 2^51 in size, and its low 32 bits. Adding 1.5 * 2^52 leaves them in the low
// word.
double nearest_whole(double x, out int whole) {
    precise double shifted = x + 6755399441055744.0lf;
    precise double rounded = shifted - 6755399441055744.0lf;
    whole = int(low_word(shifted));
    return rounded;
}

// 1 / x to about a unit in the last place, for an x from 1e-37 to 1e37 in size. GLSL promises no more of a double's
// division than of a float's, so this starts from the float's, and 1 / (1 - e) = 1 + e + e^2 + ... triples its digits.
double reciprocal_of(double x) {
    precise double guess = double(1.0 / float(x)), error = fma(-x, guess, 1.0lf);
    precise double result = fma(guess, fma(error, error, error), guess);
    return result;
}

// a + b as (the rounded sum, what rounding lost).
dvec2 exact_sum(double a, double b) {
    precise double sum = a + b;
    precise double b_part = sum - a;
    precise double error = (a - (sum - b_part)) + (b - b_part);
    return dvec2(sum, error);
}

// The same in half the steps, if a is 0 or at least as large as b.
dvec2 ordered_sum(double a, double b) {
    precise double sum = a + b;
    precise double error = b - (sum - a);
    return dvec2(sum, error);
}

// x rounded to 26 bits. What is left has a sign of its own, and so fits in 26 bits too.
double upper_half(double x) {
    uvec2 words = unpackDouble2x32(x);
    uint carry, low = uaddCarry(words.x, 0x04000000u, carry);
    return from_words(low & 0xf8000000u, words.y + carry);
}

// a * b as (the rounded product, what rounding lost), if neither they nor it are within 1e-7 of overflowing.
dvec2 exact_product(double a, double b) {
#ifdef GL_NV_shader_thread_group
    // Only NVIDIA's compiler has that extension, and its fma rounds once.
    precise double product = times(a, b), error = fma(a, b, -product);
#else
    // GLSL does not promise that, so each factor is cut into halves whose products are exact.
    double a_high = upper_half(a), b_high = upper_half(b);
    precise double a_low = a - a_high, b_low = b - b_high;
    precise double product = a * b;
    precise double error = ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low;
#endif
    return dvec2(product, error);
}

// The product of two numbers that are held in two doubles each.
dvec2 long_product(dvec2 a, dvec2 b) {
    dvec2 head = exact_product(a.x, b.x);
    precise double rest = head.y + (a.x * b.y + a.y * b.x);
    return ordered_sum(head.x, rest);
}

// Their quotient, for a bottom from 1e-37 to 1e37 in size. The exact residual corrects a first guess.
dvec2 long_quotient(dvec2 top, dvec2 bottom) {
    double reciprocal = reciprocal_of(bottom.x), guess = times(top.x, reciprocal);
    dvec2 back = exact_product(guess, bottom.x);
    precise double residual = ((top.x - back.x) - back.y) + fma(-guess, bottom.y, top.y);
    return ordered_sum(guess, times(residual, reciprocal));
}
