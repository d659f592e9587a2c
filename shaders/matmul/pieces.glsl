// How a matrix product goes along its depth. A long one is cut into pieces, whose results are added afterwards.
#include "matmul/pairing.glsl"

// Adds short sums to the long ones. What rounding lost starts the next (Kahan).
void bank(inout mat4 total, inout mat4 recent) {
#ifdef CHEBYSHEV
    total = recent;
#else
    precise mat4 sum = total + recent;
    precise mat4 lost = recent - (sum - total);
    total = sum, recent = lost;
#endif
}

// What an infinite sum lost is no number.
void mend(mat4 total, inout mat4 recent) {
#ifndef CHEBYSHEV
    for (int i = 0; i < 4; ++i)
        recent[i] = mix(vec4(0.0), recent[i], lessThan(floatBitsToUint(total[i]) & ~SIGN_BIT, uvec4(INFINITY_BITS)));
#endif
}
