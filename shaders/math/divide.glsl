// Division and roots. A GPU divides by multiplying with a rough reciprocal, so that 6 / 3 need not be 2 and a huge
// divisor gives 0. Here the exponents are set aside, and the exact residual corrects the first guess.
#include "math/float.glsl"

float tx_divide(float a, float b) {
    // From 2^-47 to 2^49 no step can overflow or underflow, so the exponents may stay.
    bool ordinary = max(magnitude(a) - 0x28000000u, magnitude(b) - 0x28000000u) < 0x30000000u;
    float top = ordinary ? a : fraction_of(a), bottom = ordinary ? b : fraction_of(b);
    precise float reciprocal = 1.0 / bottom;
    precise float guess = times(top, reciprocal);
    vec2 back = exact_product(guess, bottom);
    precise float quotient = guess + ((top - back.x) - back.y) * reciprocal;
    if (ordinary) return quotient;
    float size = times_two_to(quotient, exponent_of(a) - exponent_of(b));
    bool large = is_infinite(a) || is_zero(b), small = is_zero(a) || is_infinite(b);
    size = large ? infinity() : small ? 0.0 : size;
    return is_nan(a) || is_nan(b) || (large && small) ? not_a_number()
                                                      : with_sign(size, is_negative(a) != is_negative(b));
}

float tx_sqrt(float x) {
    int power = exponent_of(x);
    precise float fraction = fraction_of(x) * two_to(power & 1);
    precise float guess = sqrt(fraction);
    vec2 back = exact_product(guess, guess);
    precise float root = (guess + ((fraction - back.x) - back.y) * (0.5 / guess)) * two_to(power >> 1);
    return is_zero(x) ? with_sign(0.0, is_negative(x)) : is_negative(x) ? not_a_number() : is_finite(x) ? root : x;
}

float tx_hypot(float a, float b) {
    int power = clamp(max(exponent_of(a), exponent_of(b)), -126, 126);
    vec2 scaled = times(vec2(a, b), two_to(-power));
    precise float squares = scaled.x * scaled.x + scaled.y * scaled.y;
    return is_infinite(a) || is_infinite(b) ? infinity() : times_two_to(tx_sqrt(squares), power);
}
