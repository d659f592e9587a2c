// The core of the compute back end's pairwise kernels. A work group makes 128 x 128 results, and each of its threads
// keeps 8 x 8 of them in registers. The operands pass through shared memory 16 features at a time, so each fetched
// value is used 128 times. While one slab is multiplied, the next is on its way from the texture.
#include "pairwise/pairing.glsl"

layout(local_size_x = 256) in;

// The groups of four columns that a thread has, and how far apart they are. With more, its registers would spill.
const uint QUADS = 2u, SPREAD = 16u;

// [buffer][operand][texel of the slab][row of a group of four][group]
shared vec4 slabs[2 * 2 * 4 * 4 * 32];

// A thread has the groups of rows place.x and place.x + 16, and the groups of columns place.y + j * SPREAD. The bits
// are dealt out in turn, so that the threads of a warp share as many reads as they can.
uvec2 place() {
    uint t = gl_LocalInvocationIndex;
    return uvec2((t & 1u) | (t >> 3 & 14u), (t >> 1 & 7u) | (t >> 4 & 8u));
}

// Flipping bits of the group keeps the threads that store one row's four texels off each other's memory banks.
uint slab_index(uint slab, uint operand, uint texel, uint member, uint group) {
    return slab * 1024u + operand * 512u + texel * 128u + member * 32u + (group ^ 2u * texel);
}

mat4 upper[QUADS], lower[QUADS];
vec4 left_in_flight[QUADS], right_in_flight[QUADS];

// The texel of each slab that this thread loads.
uint own_texel() { return gl_LocalInvocationIndex & 3u; }
uint own_group() { return gl_LocalInvocationIndex >> 2 & 31u; }
uint own_member(uint i) { return (gl_LocalInvocationIndex >> 7) * QUADS + i; }

void fetch_slab(uint left_start, uint right_start) {
    for (uint i = 0u; i < QUADS; ++i) {
        uint offset = (4u * own_group() + own_member(i)) * depth + own_texel();
        left_in_flight[i] = left4(left_start + offset);
        right_in_flight[i] = right4(right_start + offset);
    }
}

// Only the first `count` texels of the slab exist; the others count as zero.
void store_slab(uint slab, uint count, vec4 centre) {
    bool exists = own_texel() < count;
    for (uint i = 0u; i < QUADS; ++i) {
        slabs[slab_index(slab, 0u, own_texel(), own_member(i), own_group())] =
            exists ? left_in_flight[i] - centre : vec4(0.0);
        slabs[slab_index(slab, 1u, own_texel(), own_member(i), own_group())] = exists ? right_in_flight[i] : vec4(0.0);
    }
}

mat4 slab_rows(uint first) { return mat4(slabs[first], slabs[first + 32u], slabs[first + 64u], slabs[first + 96u]); }

void multiply_slab(uint slab) {
    for (uint t = 0u; t < 4u; ++t) {
        uint a = slab_index(slab, 0u, t, 0u, place().x), b = slab_index(slab, 1u, t, 0u, place().y);
        mat4 upper_rows = slab_rows(a), lower_rows = slab_rows(a + 16u);
        for (uint j = 0u; j < QUADS; ++j) {
            mat4 column_rows = slab_rows(b + j * SPREAD);
            upper[j] = pair_texels(upper[j], upper_rows, column_rows);
            lower[j] = pair_texels(lower[j], lower_rows, column_rows);
        }
    }
}
