// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011). It scrambles an element's position with the seed, so there is no
// state to carry, and no way for the split of the work to matter.
#include "math/float.glsl"

uvec4 philox(uvec4 counter, uvec2 seed) {
    uint x = counter.x, y = counter.y, z = counter.z, w = counter.w;
    for (uint lap = 0u; lap < 10u; ++lap) {
        uint next_z, high, low;
        umulExtended(0xd2511f53u, x, next_z, low);
        next_z ^= w ^ (seed.y + lap * 0xbb67ae85u);
        w = low;
        umulExtended(0xcd9e8d57u, z, high, low);
        x = high ^ y ^ (seed.x + lap * 0x9e3779b9u);
        y = low;
        z = next_z;
    }
    return uvec4(x, y, z, w);
}

uint tx_random_bits(uint low, uint high, uint seed_low, uint seed_high) {
    return philox(uvec4(low, high, 0u, 0u), uvec2(seed_low, seed_high)).x;
}

float tx_random_uniform(uint low, uint high, uint seed_low, uint seed_high) {
    return float(tx_random_bits(low, high, seed_low, seed_high) >> 8) * two_to(-24);
}

// The next two functions know their arguments' range, and so cost a fraction of tx_log and tx_cos.

// -2 log u, for u from 2^-33 to 1. With u = 2^n f and f near 1, log f = 2 atanh((f - 1) / (f + 1)).
float minus_two_log(float u) {
    int shifted_n = (floatBitsToInt(u) - floatBitsToInt(0.70710678)) & ~0x7fffff;
    precise float f = intBitsToFloat(floatBitsToInt(u) - shifted_n);
    precise float s = (1.0 - f) / (1.0 + f), z = s * s;
    precise float series = fma(z, fma(z, fma(z, 4.0 / 7.0, 4.0 / 5.0), 4.0 / 3.0), 4.0);
    precise float result = fma(float(shifted_n), -1.38629436 * two_to(-23), s * series);
    return result;
}

// cos x, for x from 0 to 2 pi, as the sine of its distance from the nearer zero.
float cosine_of_turn(float x) {
    precise float r = x < 3.14159265 ? (1.57079637 - x) - 4.37113883e-8 : (x - 4.71238899) + 1.19248806e-8;
    precise float z = r * r;
    precise float series =
        fma(z, fma(z, fma(z, fma(z, -1.0 / 39916800.0, 1.0 / 362880.0), -1.0 / 5040.0), 1.0 / 120.0), -1.0 / 6.0);
    precise float result = fma(r * z, series, r);
    return result;
}

// Box and Muller's method, on other words than the uniform numbers of the same seed use.
float tx_random_normal(uint low, uint high, uint seed_low, uint seed_high) {
    uvec4 bits = philox(uvec4(low, high, 0u, 0u), uvec2(seed_low, seed_high));
    precise float u = fma(float(bits.y), two_to(-32), two_to(-33));
    precise float angle = float(bits.z >> 8) * (6.28318531 * two_to(-24));
    return times(sqrt(minus_two_log(u)), cosine_of_turn(angle));
}
