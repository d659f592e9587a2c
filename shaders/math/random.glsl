// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011). It scrambles an element's position with the seed, so there is no
// state to carry, and no way for the split of the work to matter.
#include "math/circular.glsl"
#include "math/logarithm.glsl"

uvec4 philox_round(uvec4 counter, uvec2 seed, uint number) {
    uvec2 key = seed + number * uvec2(0x9e3779b9u, 0xbb67ae85u), high, low;
    umulExtended(uvec2(0xd2511f53u, 0xcd9e8d57u), counter.xz, high, low);
    return uvec4(high.y ^ counter.y ^ key.x, low.y, high.x ^ counter.w ^ key.y, low.x);
}

uvec4 philox(uvec4 counter, uvec2 seed) {
    for (uint number = 0u; number < 10u; ++number) counter = philox_round(counter, seed, number);
    return counter;
}

uint tx_random_bits(uint low, uint high, uint seed_low, uint seed_high) {
    return philox(uvec4(low, high, 0u, 0u), uvec2(seed_low, seed_high)).x;
}

float tx_random_uniform(uint low, uint high, uint seed_low, uint seed_high) {
    return float(tx_random_bits(low, high, seed_low, seed_high) >> 8) * two_to(-24);
}

// Box and Muller's method, on other words than the uniform numbers of the same seed use.
float tx_random_normal(uint low, uint high, uint seed_low, uint seed_high) {
    uvec4 bits = philox(uvec4(low, high, 0u, 0u), uvec2(seed_low, seed_high));
    precise float u = (float(bits.y) + 0.5) * two_to(-32), angle = float(bits.z >> 8) * (6.28318531 * two_to(-24));
    precise float result = tx_sqrt(-2.0 * tx_log(u)) * tx_cos(angle);
    return result;
}
