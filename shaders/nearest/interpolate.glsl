// The interpolated screen on the fragment back end.
#include "nearest/blend.glsl"

void kernel(uint texel) {
    uint row = texel, band = coordinate(row, bands);
    blend_down(row, band);
    for (uint column = 0u; column < chunk_nodes; ++column) {
        vec4 shares[ACROSS];
        for (uint j = 0u; j < ACROSS; ++j) shares[j] = across4(column * ACROSS + j);
        blend_across(column, shares, factor4(column * bands.x + band), bias4(column * bands.x + band));
    }
    write_best_two(texel, band);
}
