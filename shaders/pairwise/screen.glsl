// The screen on the fragment back end. A fragment takes 4 samples against 16 nodes at a time, so 21 fetches feed 256
// multiply-adds.
#include "pairwise/scores.glsl"

void kernel(uint texel) {
    uint quads = (rows + 3u) / 4u, row = texel % quads * 4u, first = texel / quads * chunk_nodes;
    Standings standings = no_standings();
    for (uint node = first; node < min(first + chunk_nodes, columns); node += 16u) {
        mat4 a = first_scores(node), b = first_scores(node + 4u), c = first_scores(node + 8u),
             d = first_scores(node + 12u);
        for (uint t = 0u; t < depth; ++t) {
            vec4 shift = centre4(t);
            mat4 x = left_rows(row * depth + t) - mat4(shift, shift, shift, shift);
            a = pair_texels(a, x, right_rows(node * depth + t));
            b = pair_texels(b, x, right_rows((node + 4u) * depth + t));
            c = pair_texels(c, x, right_rows((node + 8u) * depth + t));
            d = pair_texels(d, x, right_rows((node + 12u) * depth + t));
        }
        enter_block(standings, a, row, node);
        enter_block(standings, b, row, node + 4u);
        enter_block(standings, c, row, node + 8u);
        enter_block(standings, d, row, node + 12u);
    }
    write_standings(texel, standings);
}
