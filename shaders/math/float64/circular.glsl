// Sine, cosine and tangent of any double.
#include "math/float64/divide.glsl"

// The binary digits of 2 / pi, after 64 zeros.
const uint DOUBLE_TWO_OVER_PI[39] =
    uint[](0u, 0u, 0xa2f9836eu, 0x4e441529u, 0xfc2757d1u, 0xf534ddc0u, 0xdb629599u, 0x3c439041u, 0xfe5163abu,
           0xdebbc561u, 0xb7246e3au, 0x424dd2e0u, 0x06492eeau, 0x09d1921cu, 0xfe1deb1cu, 0xb129a73eu, 0xe88235f5u,
           0x2ebb4484u, 0xe99c7026u, 0xb45f7e41u, 0x3991d639u, 0x835339f4u, 0x9c845f8bu, 0xbdf9283bu, 0x1ff897ffu,
           0xde05980fu, 0xef2f118bu, 0x5a0a6d1fu, 0x6d367ecfu, 0x27cb09b7u, 0x4f463f66u, 0x9e5fea2du, 0x7527bac7u,
           0xebe5f17bu, 0x3d0739f7u, 0x8a5292eau, 0x6bfb5fb1u, 0x1f8d5d08u, 0x56033046u);

// 96 of those digits, starting at any place.
uvec3 digits_from(int first) {
    int word = first >> 5, shift = first & 31;
    uvec4 words = uvec4(DOUBLE_TWO_OVER_PI[word], DOUBLE_TWO_OVER_PI[word + 1], DOUBLE_TWO_OVER_PI[word + 2],
                        DOUBLE_TWO_OVER_PI[word + 3]);
    return (words.xyz << shift) | ((words.yzw >> 1) >> (31 - shift));
}

// A step of long multiplication: the low word of digits * factor + carry. The other two are the next carry.
uint product_word(uint digits, uvec2 factor, inout uvec2 carry) {
    uvec2 high, low, over;
    umulExtended(uvec2(digits), factor, high, low);
    uvec2 sum = uaddCarry(low, carry, over);
    carry.x = uaddCarry(sum.y, high.x + over.x, carry.y);
    carry.y += high.y + over.y;
    return sum.x;
}

// |x| = quadrant * pi / 2 + result.x + result.y, by Payne and Hanek's method: digits of 2 / pi that only add whole
// turns are skipped, and the next 192 are multiplied by x's significand in integers. No double is nearer than 2^-61 to
// a multiple of pi / 2, so the product's first 128 bits are enough. It is NaN if x is not finite.
dvec2 reduce_large_angle(double x, out uint quadrant) {
    int first = clamp(exponent_of(x), 0, 1023) + 10;
    uvec3 upper = digits_from(first), lower = digits_from(first + 96);
    uvec2 significand = uvec2(low_word(x), (high_word(x) & 0xfffffu) | 0x100000u), carry = uvec2(0u);
    product_word(lower.z, significand, carry);
    product_word(lower.y, significand, carry);
    uint fourth = product_word(lower.x, significand, carry);
    uint third = product_word(upper.z, significand, carry);
    uint second = product_word(upper.y, significand, carry);
    uint head = product_word(upper.x, significand, carry); // Two bits of quadrant, then 30 of fraction.
    quadrant = (head + 0x20000000u) >> 30;
    dvec2 two = ordered_sum(double(int(head - (quadrant << 30))), times(double(second), double_two_to(-32)));
    dvec2 three = ordered_sum(two.x, times(double(third), double_two_to(-64)));
    dvec2 four = ordered_sum(three.x, times(double(fourth), double_two_to(-96)));
    precise dvec2 turns = dvec2(four.x, two.y + three.y + four.y) * double_two_to(-30);
    return is_finite(x) ? long_product(turns, dvec2(1.5707963267948966lf, 6.123233995736766e-17lf))
                        : dvec2(double_nan());
}

// The same for any x. Below 2^20, Cody and Waite's method is much quicker: pi / 2 comes in parts, and the first three
// have 33 bits, so that their products with the number of quarter turns are exact. Where a sum is in the wrong order,
// it is exact too.
dvec2 reduce_angle(double x, out uint quadrant) {
    if (exponent_of(x) >= 20) return reduce_large_angle(x, quadrant);
    int whole;
    precise double size = without_sign(x), turns = nearest_whole(size * 0.6366197723675814lf, whole);
    precise double one = fma(turns, -1.5707963267341256lf, size);
    dvec2 two = ordered_sum(one, times(turns, -6.077100506303966e-11lf));
    dvec2 three = ordered_sum(two.x, times(turns, -2.0222662487111665e-21lf));
    precise double rest = fma(turns, -8.4784276603689e-32lf, two.y + three.y);
    quadrant = uint(whole) & 3u;
    return dvec2(three.x, rest);
}

// sin(r.x + r.y), up to pi / 4. The polynomial, like the next, is fitted at Chebyshev's points.
double small_sine(dvec2 r) {
    double z = times(r.x, r.x);
    precise double series = fma(z, 1.5917988979397435e-10lf, -2.5051129896450185e-8lf);
    series = fma(z, fma(z, series, 2.7557316093198404e-6lf), -0.00019841269836740532lf);
    series = fma(z, fma(z, series, 0.008333333333330936lf), -0.16666666666666666lf);
    precise double sine = r.x + fma(z, fma(r.x, series, -0.5lf * r.y), r.y);
    return sine;
}

double small_cosine(dvec2 r) {
    double z = times(r.x, r.x);
    precise double series = fma(z, -1.138254464534925e-11lf, 2.087614504941318e-9lf);
    series = fma(z, fma(z, series, -2.755731726587808e-7lf), 2.48015872987544e-5lf);
    series = fma(z, fma(z, series, -0.0013888888888887389lf), 0.041666666666666664lf);
    dvec2 head = ordered_sum(1.0lf, times(z, -0.5lf));
    precise double cosine = head.x + fma(times(z, z), series, fma(-r.x, r.y, head.y));
    return cosine;
}

// (sin x, cos x)
dvec2 sine_and_cosine(double x) {
    uint quadrant;
    dvec2 r = reduce_angle(x, quadrant), both = dvec2(small_sine(r), small_cosine(r));
    dvec2 turned = (quadrant & 1u) == 0u ? both : both.yx;
    // The sine is negative in quadrants 2 and 3, and the cosine in 1 and 2.
    return dvec2(flip_if((quadrant >= 2u) != is_negative(x), turned.x), flip_if(quadrant - 1u < 2u, turned.y));
}

double tx_sin(double x) { return sine_and_cosine(x).x; }
double tx_cos(double x) { return sine_and_cosine(x).y; }

double tx_tan(double x) {
    dvec2 both = sine_and_cosine(x);
    return tx_divide(both.x, both.y);
}
