// The least that a GPU writes quickly is a texel together with the one below it. An invocation that writes at its own
// pace must own both, so what strips leave for join.comp.glsl has consecutive texels in such pairs.
uniform uint pair_width; // The texture's width.

// Where a texel lies in that order.
uint paired(uint texel) {
    return (texel & ~(2u * pair_width - 1u)) | texel % 2u * pair_width | (texel / 2u & (pair_width - 1u));
}
