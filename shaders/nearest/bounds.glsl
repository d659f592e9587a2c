// The first bounds of a pruned search on the fragment back end. A fragment takes eight nodes against four samples, one
// from each quarter of them all, and each quarter has its own render target.
#include "nearest/sketches.glsl"

uniform uint first_row, quarter, octets; // `octets` is the texels that each sample's bounds take.

mat4 four_nodes(uint node, uint t) {
    uint step = sketch_size(), texel = node * step + t;
    mat4 nodes;
    for (uint i = 0u; i < 4u; ++i) nodes[i] = uintBitsToFloat(node_sketches4(texel + i * step));
    return transpose(nodes);
}

void kernel(uint texel) {
    uint row = first_row + texel / octets, node = texel % octets * 8u;
    mat4 low = mat4(0.0), high = mat4(0.0); // A column for each sample.
    uint k = 0u;
    do {
        uint t = k / STAGE * layer_size() + k % STAGE;
        mat4 samples;
        for (uint i = 0u; i < 4u; ++i) samples[i] = uintBitsToFloat(sketches4((row + i * quarter) * sketch_size() + t));
        low += four_nodes(node, t) * samples;
        high += four_nodes(node + 4u, t) * samples;
    } while (++k < LAYERS * STAGE);
    vec4 low_squares = lowered(node_squares4(node / 4u));
    vec4 high_squares = lowered(node_squares4(node / 4u + 1u));
    uvec4 levels[4];
    for (uint i = 0u; i < 4u; ++i) {
        float square = lowered(squares(row + i * quarter)), scale = level_scale(square);
        levels[i] = eight_levels((square + low_squares - 2.0 * low[i]) * scale + LEVEL_OF_ZERO,
                                 (square + high_squares - 2.0 * high[i]) * scale + LEVEL_OF_ZERO);
    }
    write0(texel, levels[0]);
    write1(texel, levels[1]);
    write2(texel, levels[2]);
    write3(texel, levels[3]);
}
