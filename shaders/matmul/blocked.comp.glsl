// The core of the compute back end's pairwise kernels. A work group makes 128 x 128 results, and each of its threads
// keeps 8 x 8 of them in registers. The operands pass through shared memory 16 features at a time, so each fetched
// value is used 128 times. While one slab is multiplied, the next is on its way from the texture.
#include "matmul/pairing.glsl"

// QUADS are the groups of four columns that a thread has, SPREAD apart. With more, its registers would spill.
#ifdef SMALL_TILES
// A product with few results needs more work groups: 64 x 64 each, and 8 x 4 in a thread.
layout(local_size_x = 128) in;
const uint SIDE = 64u, QUADS = 1u, SPREAD = 16u;
#else
layout(local_size_x = 256) in;
const uint SIDE = 128u, QUADS = 2u, SPREAD = 16u;
#endif

// [buffer][operand][feature][row]. With rows innermost, the operands of a multiply-add can lie in different banks of
// the register file; with features innermost they collide, which costs a tenth of the speed.
shared float slabs[2u * 2u * 16u * SIDE];

vec4 shared4(uint i) { return vec4(slabs[4u * i], slabs[4u * i + 1u], slabs[4u * i + 2u], slabs[4u * i + 3u]); }

// A thread has the groups of rows place.x and place.x + SIDE / 8, and the groups of columns place.y + j * SPREAD. The
// bits are dealt out in turn, so that the threads of a warp share as many reads as they can.
uvec2 place() {
    uint t = gl_LocalInvocationIndex;
#ifdef GAPS
    // A warp waits for the row with the most missing values, so it has as few rows as it can.
    return uvec2((t & 1u) | (t >> 4 & 14u), t >> 1 & 15u);
#elif defined(SMALL_TILES)
    return uvec2((t & 1u) | (t >> 3 & 6u), (t >> 1 & 7u) | (t >> 3 & 8u));
#else
    return uvec2((t & 1u) | (t >> 3 & 14u), (t >> 1 & 7u) | (t >> 4 & 8u));
#endif
}

// Where a group of four rows has the first feature of a texel; the other three follow SIDE / 4 apart. Flipping bits of
// the group keeps the threads that store one row's four texels off each other's memory banks.
uint slab_index(uint slab, uint operand, uint texel, uint group) {
    return (slab * 8u + operand * 4u + texel) * SIDE + (group ^ 2u * texel);
}

// Column i of each holds the totals of a group's i-th column.
mat4 upper[QUADS], lower[QUADS];
vec4 left_in_flight[2], right_in_flight[2];

// This thread loads one texel of the slab, from this row and from the one half a tile after it.
uint own_texel() { return gl_LocalInvocationIndex & 3u; }
uint own_row() { return gl_LocalInvocationIndex >> 2; }

void store_texel(uint slab, uint operand, uint i, vec4 x) {
    uint first = 4u * slab_index(slab, operand, own_texel(), own_row() / 4u) + own_row() % 4u + SIDE / 2u * i;
    for (uint feature = 0u; feature < 4u; ++feature) slabs[first + SIDE * feature] = x[feature];
}

// Going down one column and up the next lets each multiply-add reuse an operand of the one before, which spares the
// register file a read. These are macros because NVIDIA's compiler stalls on the same as loops and functions.
#define CELL(side, q, j, i) side[q][j][i] = PAIR(side[q][j][i], column_rows##q[j], side##_rows[i]);
#define DOWN(side, q, j) CELL(side, q, j, 0) CELL(side, q, j, 1) CELL(side, q, j, 2) CELL(side, q, j, 3)
#define UP(side, q, j) CELL(side, q, j, 3) CELL(side, q, j, 2) CELL(side, q, j, 1) CELL(side, q, j, 0)
#define TWO_COLUMNS(q, j) DOWN(upper, q, j) DOWN(lower, q, j) UP(lower, q, j + 1) UP(upper, q, j + 1)

void multiply_feature(uint a, uint b) {
    vec4 upper_rows = shared4(a), lower_rows = shared4(a + SIDE / 8u), column_rows0 = shared4(b);
    TWO_COLUMNS(0, 0)
    TWO_COLUMNS(0, 2)
#ifndef SMALL_TILES
    vec4 column_rows1 = shared4(b + SPREAD);
    TWO_COLUMNS(1, 0) TWO_COLUMNS(1, 2)
#endif
}

void multiply_texel(uint slab, uint texel) {
    uint a = slab_index(slab, 0u, texel, place().x), b = slab_index(slab, 1u, texel, place().y);
    multiply_feature(a, b);
    multiply_feature(a + SIDE / 4u, b + SIDE / 4u);
    multiply_feature(a + SIDE / 2u, b + SIDE / 2u);
    multiply_feature(a + 3u * SIDE / 4u, b + 3u * SIDE / 4u);
}

// Multiplies the slab's first `count` texels. Compilers leave so long a loop rolled, and then cannot read ahead; so a
// job that is large enough to pay for the compile time has it written out. That always takes four texels.
void multiply_slab(uint slab, uint count) {
#ifdef UNROLLED
    multiply_texel(slab, 0u);
    multiply_texel(slab, 1u);
    multiply_texel(slab, 2u);
    multiply_texel(slab, 3u);
#else
    for (uint texel = 0u; texel < min(count, 4u); ++texel) multiply_texel(slab, texel);
#endif
}
