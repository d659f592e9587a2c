// Sine, cosine and tangent of any float. The built-in ones lose all accuracy as the argument grows.
#include "math/divide.glsl"

// The binary digits of 2 / pi, after 32 zeros.
const uint TWO_OVER_PI[8] =
    uint[](0u, 0xa2f9836eu, 0x4e441529u, 0xfc2757d1u, 0xf534ddc0u, 0xdb629599u, 0x3c439041u, 0xfe5163abu);

// |x| = quadrant * pi / 2 + result, by Payne and Hanek's method: digits of 2 / pi that only add whole turns are
// skipped, and the next 96 are multiplied by x's significand in integers. It is NaN if x is not finite.
float reduce_large_angle(float x, out uint quadrant) {
    int first = clamp(exponent_of(x), 0, 127) + 7, word = first >> 5, shift = first & 31;
    uvec4 words = uvec4(TWO_OVER_PI[word], TWO_OVER_PI[word + 1], TWO_OVER_PI[word + 2], TWO_OVER_PI[word + 3]);
    uvec3 digits = (words.xyz << shift) | ((words.yzw >> 1) >> (31 - shift));
    uvec3 high, low;
    umulExtended(uvec3((magnitude(x) & 0x7fffffu) | 0x800000u), digits, high, low);
    uint carry, tail = uaddCarry(low.y, high.z, carry);
    uint head = low.x + high.y + carry + (tail >> 31); // Two bits of quadrant, then 30 of fraction.
    quadrant = (head + 0x20000000u) >> 30;
    precise float angle =
        (float(int(head - (quadrant << 30))) + float(int(tail)) * two_to(-32)) * (1.57079633 * two_to(-30));
    return is_finite(x) ? angle : not_a_number();
}

// The same for any x. Below 4096, Cody and Waite's method is much quicker: pi / 2 comes in parts, and the first three
// are so short that their products with the number of quarter turns are exact.
float reduce_angle(float x, out uint quadrant) {
    if (magnitude(x) >= floatBitsToUint(4096.0)) return reduce_large_angle(x, quadrant);
    int whole;
    precise float angle = without_sign(x), turns = nearest_whole(angle * 0.636619772, whole);
    angle = fma(turns, -3217.0 / 2048.0, angle);
    angle = fma(turns, 37.0 / 8388608.0, angle);
    angle = fma(turns, 1502.0 / 34359738368.0, angle);
    angle = fma(turns, -2.56334407e-12, angle);
    quadrant = uint(whole) & 3u;
    return angle;
}

// (sin x, cos x)
vec2 sine_and_cosine(float x) {
    uint quadrant;
    float r = reduce_angle(x, quadrant);
    precise float z = r * r;
    precise float sine = fma(r * z, fma(z, fma(z, fma(z, 1.0 / 362880.0, -1.0 / 5040.0), 1.0 / 120.0), -1.0 / 6.0), r);
    precise float cosine =
        fma(z, fma(z, fma(z, fma(z, fma(z, -1.0 / 3628800.0, 1.0 / 40320.0), -1.0 / 720.0), 1.0 / 24.0), -0.5), 1.0);
    vec2 turned = (quadrant & 1u) == 0u ? vec2(sine, cosine) : vec2(cosine, sine);
    // The sine is negative in quadrants 2 and 3, and the cosine in 1 and 2.
    uvec2 signs = uvec2((quadrant << 30) ^ floatBitsToUint(x), (quadrant + 1u) << 30) & SIGN_BIT;
    return uintBitsToFloat(floatBitsToUint(turned) ^ signs);
}

float tx_sin(float x) { return sine_and_cosine(x).x; }
float tx_cos(float x) { return sine_and_cosine(x).y; }

float tx_tan(float x) {
    vec2 both = sine_and_cosine(x);
    return tx_divide(both.x, both.y);
}
