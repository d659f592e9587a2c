// Missing values in the blocked screen. A missing value counts as the centre's, which adds no product, and the node's
// square in that feature is taken out of the score again. That costs in proportion to the values that are missing.
// Here the samples are multiplied by -2 and not the nodes, whose squares are needed. Only the first slab is used, as
// the second holds a bit for each feature that a sample lacks, in a word for each of its texels.
#include "nearest/feed.comp.glsl"

const uint LACKING = 4096u;

// Before store_slab(), with the same count and centre.
void fill_gaps(uint count, vec4 centre) {
    for (uint i = 0u; i < 2u; ++i) {
        bvec4 missing = greaterThan(floatBitsToUint(left_in_flight[i]) & ~SIGN_BIT, uvec4(INFINITY_BITS));
        uvec4 bits = uvec4(missing) << consecutive(4u * own_texel());
        left_in_flight[i] = mix(left_in_flight[i], -0.5 * centre, missing);
        uint word = own_texel() < count ? bits.x | bits.y | bits.z | bits.w : 0u;
        slabs[LACKING + 256u * i + gl_LocalInvocationIndex] = uintBitsToFloat(word | 0x40000000u); // A normal float.
    }
}

uint lacked(uint row) {
    uvec4 words = floatBitsToUint(shared4(LACKING / 4u + row));
    return (words.x | words.y | words.z | words.w) & 0xffffu;
}

#define LEAVE_OUT(side, i, row)                                                                                        \
    for (uint rest = lacked(row + i); rest != 0u; rest &= rest - 1u) {                                                 \
        uint feature = uint(findLSB(rest));                                                                            \
        uint at = slab_index(0u, 1u, feature >> 2, place().y) + 32u * (feature & 3u);                                  \
        vec4 a = shared4(at), b = shared4(at + SPREAD);                                                                \
        for (int j = 0; j < 4; ++j) {                                                                                  \
            side[0][j][i] = fma(a[j], -a[j], side[0][j][i]);                                                           \
            side[1][j][i] = fma(b[j], -b[j], side[1][j][i]);                                                           \
        }                                                                                                              \
    }
#define LEAVE_OUT_FOUR(side, row)                                                                                      \
    LEAVE_OUT(side, 0, row) LEAVE_OUT(side, 1, row) LEAVE_OUT(side, 2, row) LEAVE_OUT(side, 3, row)

// After multiply_slab().
void leave_out_gaps() {
    LEAVE_OUT_FOUR(upper, 4u * place().x)
    LEAVE_OUT_FOUR(lower, 4u * place().x + 64u)
}
