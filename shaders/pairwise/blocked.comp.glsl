// The core of the compute back end's pairwise kernels. A work group makes 128 x 128 results, and each of its threads
// 8 x 8 of them in registers. The operands pass through shared memory 16 features at a time, so each fetched value is
// used 128 times. While one slab is multiplied, the next is on its way from the texture.
#include "pairwise/pairing.glsl"

layout(local_size_x = 256) in;

// [buffer][operand][feature][four rows]
shared vec4 slabs[2 * 2 * 16 * 32];

// A thread's results are in rows 4 * place.x to 4 * place.x + 3 and the same 64 further on, and likewise in columns.
// The bits are dealt out in turn, so that the threads of a warp share as many reads as they can.
uvec2 place() {
    uint t = gl_LocalInvocationIndex;
    return uvec2((t & 1u) | (t >> 3 & 2u) | (t >> 4 & 12u), (t >> 1 & 7u) | (t >> 2 & 8u));
}

mat4 block[4];  // [2 * (upper or lower rows) + (left or right columns)]
mat4 in_flight; // One texel of four rows.

// Half of the threads load the left operand and half the right. Features from `end` on count as zero.
void fetch_slab(uint left_start, uint right_start, uint first, uint end) {
    uint thread = gl_LocalInvocationIndex, t = first + (thread >> 5 & 3u), offset = (thread & 31u) * 4u * depth + t;
    in_flight = mat4(0.0);
    if (t >= end) return;
    in_flight = thread < 128u ? left_rows(left_start + offset) : right_rows(right_start + offset);
}

void store_slab(uint slab, vec4 shift) {
    uint thread = gl_LocalInvocationIndex, at = slab * 1024u + (thread >> 5) * 128u + (thread & 31u);
    mat4 features = transpose(in_flight);
    for (uint i = 0u; i < 4u; ++i) slabs[at + 32u * i] = features[i] - shift[i];
}

void multiply_slab(uint slab) {
    uvec2 at = slab * 1024u + place() + uvec2(0u, 512u);
    for (uint k = 0u; k < 16u; ++k) {
        vec4 upper = slabs[at.x + 32u * k], lower = slabs[at.x + 32u * k + 16u];
        vec4 near = slabs[at.y + 32u * k], far = slabs[at.y + 32u * k + 16u];
        block[0] = pair(block[0], upper, near);
        block[1] = pair(block[1], upper, far);
        block[2] = pair(block[2], lower, near);
        block[3] = pair(block[3], lower, far);
    }
}
