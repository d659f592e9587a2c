// The core of the compute back end's large pairwise kernels. A work group makes 128 x 128 results, and each of its
// threads keeps 8 x 8 of them in registers. The operands pass through shared memory 16 features at a time, so each
// fetched value is used 128 times. While one slab is multiplied, the next is on its way from the texture.
#include "matmul/pairing.glsl"

layout(local_size_x = 256) in;
// QUADS are the groups of four columns that a thread has, SPREAD apart. With more, its registers would spill.
const uint SIDE = 128u, SLABS = 2u, QUADS = 2u, SPREAD = 16u;

#include "matmul/slabs.comp.glsl"

// Column i of each holds the totals of a group's i-th column.
mat4 upper[QUADS], lower[QUADS];
vec4 left_in_flight[2], right_in_flight[2];

void store_texel(uint slab, uint operand, uint i, vec4 x) {
    uint first = 4u * slab_index(slab, operand, own_texel(), own_row() / 4u) + own_row() % 4u + SIDE / 2u * i;
    for (uint feature = 0u; feature < 4u; ++feature) slabs[first + SIDE * feature] = x[feature];
}

// One feature of the thread's rows and columns.
struct Feature {
    vec4 upper_rows, lower_rows, columns0, columns1;
};

// The i-th of the texel at those slab_indices().
Feature feature_of(uvec2 texel, uint i) {
    uint a = texel.x + i * SIDE / 4u, b = texel.y + i * SIDE / 4u;
    return Feature(shared4(a), shared4(a + SIDE / 8u), shared4(b), shared4(b + SPREAD));
}

// Going down one column and up the next lets each multiply-add reuse an operand of the one before, which spares the
// register file a read. These are macros because NVIDIA's compiler stalls on the same as loops and functions.
#define CELL(side, q, j, i) side[q][j][i] = PAIR(side[q][j][i], x.columns##q[j], x.side##_rows[i]);
#define DOWN(side, q, j) CELL(side, q, j, 0) CELL(side, q, j, 1) CELL(side, q, j, 2) CELL(side, q, j, 3)
#define UP(side, q, j) CELL(side, q, j, 3) CELL(side, q, j, 2) CELL(side, q, j, 1) CELL(side, q, j, 0)
#define TWO_COLUMNS(q, j) DOWN(upper, q, j) DOWN(lower, q, j) UP(lower, q, j + 1) UP(upper, q, j + 1)

void multiply(Feature x) {
    TWO_COLUMNS(0, 0)
    TWO_COLUMNS(0, 2)
    TWO_COLUMNS(1, 0) TWO_COLUMNS(1, 2)
}

void multiply_texel(uvec2 texel) {
    multiply(feature_of(texel, 0u));
    multiply(feature_of(texel, 1u));
    multiply(feature_of(texel, 2u));
    multiply(feature_of(texel, 3u));
}

// Multiplies the slab's first `count` texels. Compilers leave so long a loop rolled, and then cannot read ahead; so a
// job that is large enough to pay for the compile time has it written out. That always takes four texels.
void multiply_slab(uint slab, uint count) {
#ifdef UNROLLED
    multiply_texel(slab_indices(slab, 0u, place()));
    multiply_texel(slab_indices(slab, 1u, place()));
    multiply_texel(slab_indices(slab, 2u, place()));
    multiply_texel(slab_indices(slab, 3u, place()));
#else
    for (uint texel = 0u; texel < min(count, 4u); ++texel) multiply_texel(slab_indices(slab, texel, place()));
#endif
}
