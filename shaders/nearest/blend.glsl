// The screen for nodes that vary smoothly over a grid. Each node is a blend of a few terms, one axis after the other,
// so a sample's product with it is the same blend of the sample's products with the terms. An invocation takes one
// sample through a band of four rows of the grid, and each row is a chunk. A row of terms is ACROSS texels long.
#include "nearest/best_two.glsl"

uniform uvec4 bands; // As an axis.
uniform uint chunk_nodes, term_rows;

// A row of terms for each row of the band.
mat4 blended[ACROSS];
BestTwo best_two;

void blend_down(uint row, uint band) {
    for (uint j = 0u; j < ACROSS; ++j) blended[j] = mat4(0.0);
    for (uint i = 0u; i < term_rows; ++i) {
        vec4 shares = down4(i * bands.x + band);
        for (uint j = 0u; j < ACROSS; ++j)
            blended[j] += outerProduct(shares, products4((row * term_rows + i) * ACROSS + j));
    }
    best_two = no_best_two();
}

void blend_across(uint column, vec4 shares[ACROSS], vec4 factor, vec4 bias) {
    vec4 product = vec4(0.0);
    for (uint j = 0u; j < ACROSS; ++j)
        for (int i = 0; i < 4; ++i) product = fma(blended[j][i], vec4(shares[j][i]), product);
    enter(best_two, fma(product, factor, bias), ivec4(column));
}

void write_best_two(uint texel, uint band) {
    write0(texel, best_two.best);
    write1(texel, best_two.second);
    write2(texel, best_two.winner + ivec4(consecutive(4u * band) * chunk_nodes));
}
