// The screen on the fragment back end, where fetches are what costs. A fragment takes 8 samples against 16 nodes at a
// time, so 24 fetches feed 512 multiply-adds. Four of its samples are from the first half of them all and four from the
// second, and each half has its own three render targets. The samples come centred and transposed, with one feature of
// four samples in a texel, so that neighbouring fragments fetch neighbouring texels.
// Those 16 nodes are QUADS groups of four. A GPU with few registers takes a single group, or it would spill.
#include "nearest/scores.glsl"

// Four features, from the 4 t-th on, of the four samples from `row`.
mat4 features(uint row, uint t) {
    uint stride = padded_rows / 4u, texel = 4u * t * stride + row / 4u;
    return transpose(mat4(left4(texel), left4(texel + stride), left4(texel + 2u * stride), left4(texel + 3u * stride)));
}

void enter_block(inout BestTwo s, mat4 scores, uint row, uint node) {
    mat4 turned = by_node(scores, row, node);
    if (GROUP == 4u) {
        enter(s, least_of(turned), ivec4(node));
    } else {
        for (int i = 0; i < 4; ++i) enter(s, turned[i], ivec4(node) + i);
    }
}

void kernel(uint texel) {
    uint first = texel / (padded_rows / 8u) * chunk_nodes;
    uint top = texel % (padded_rows / 8u) * 4u, bottom = top + padded_rows / 2u;
    BestTwo above = no_best_two(), below = no_best_two();
    for (uint node = first; node < min(first + chunk_nodes, columns); node += 4u * QUADS) {
        mat4 upper[QUADS], lower[QUADS];
        for (uint j = 0u; j < QUADS; ++j) upper[j] = lower[j] = four_times(first_scores(node + 4u * j));
        for (uint t = 0u; t < depth; ++t) {
            mat4 upper_rows = features(top, t), lower_rows = features(bottom, t);
            for (uint j = 0u; j < QUADS; ++j) {
                mat4 column_rows = right_rows((node + 4u * j) * depth + t);
                upper[j] = pair_texels(upper[j], upper_rows, column_rows);
                lower[j] = pair_texels(lower[j], lower_rows, column_rows);
            }
        }
        for (uint j = 0u; j < QUADS; ++j) {
            enter_block(above, upper[j], top, node + 4u * j);
            enter_block(below, lower[j], bottom, node + 4u * j);
        }
    }
    write0(texel, above.best);
    write1(texel, above.second);
    write2(texel, above.winner);
    write3(texel, below.best);
    write4(texel, below.second);
    write5(texel, below.winner);
}
