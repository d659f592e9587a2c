// How a work group keeps its operands in shared memory: in SLABS slabs, each with 16 features of SIDE rows of both.

// [slab][operand][feature][row]. With rows innermost, the operands of a multiply-add can lie in different banks of the
// register file; with features innermost they collide, which costs a tenth of the speed.
shared float slabs[SLABS * 2u * 16u * SIDE];

vec4 shared4(uint i) { return vec4(slabs[4u * i], slabs[4u * i + 1u], slabs[4u * i + 2u], slabs[4u * i + 3u]); }

// Where a group of four rows has the first feature of a texel; the other three follow SIDE / 4 apart. Flipping bits of
// the group keeps the threads that store one row's four texels off each other's memory banks.
uint slab_index(uint slab, uint operand, uint texel, uint group) {
    return (slab * 8u + operand * 4u + texel) * SIDE + (group ^ 2u * texel);
}

// The same for a group of rows and a group of columns. Compilers work this out afresh wherever it is written.
uvec2 slab_indices(uint slab, uint texel, uvec2 groups) {
    return uvec2(slab_index(slab, 0u, texel, groups.x), slab_index(slab, 1u, texel, groups.y));
}

// A work group has two threads for each row. This one loads a texel from this row, and from the one half a tile on.
uint own_texel() { return gl_LocalInvocationIndex & 3u; }
uint own_row() { return gl_LocalInvocationIndex >> 2; }

// The first group of four rows, and of four columns, that this thread multiplies. The bits are dealt out in turn, so
// that the threads of a warp share as many reads as they can.
uvec2 place() {
    uint t = gl_LocalInvocationIndex;
#ifdef GAPS
    // A warp waits for the row with the most missing values, so it has as few rows as it can.
    return uvec2((t & 1u) | (t >> 4 & 14u), t >> 1 & 15u);
#else
    if (SIDE < 128u) return uvec2((t & 1u) | (t >> 3 & 6u), (t >> 1 & 7u) | (t >> 3 & 8u));
    return uvec2((t & 1u) | (t >> 3 & 14u), (t >> 1 & 7u) | (t >> 4 & 8u));
#endif
}
