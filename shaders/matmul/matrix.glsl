// A matrix product on the fragment back end. A fragment makes a 4 x 4 block, so 8 fetches feed 64 multiply-adds. Each
// row has its own render target.
#include "matmul/blocks.glsl"
#include "matmul/pieces.glsl"

uniform uint pieces, piece_depth;

void kernel(uint texel) {
    uint across = (columns + 3u) / 4u, down = (rows + 3u) / 4u;
    uint matrix = texel / across / down, batch = matrix / pieces;
    uint left_start = (batch * rows + texel / across % down * 4u) * depth;
    uint right_start = (batch * columns + texel % across * 4u) * depth;
    uint first = matrix % pieces * piece_depth, end = min(first + piece_depth, depth);

    mat4 total = mat4(0.0), recent = mat4(0.0);
    for (uint t = first; t < end;) {
        do recent = pair_texels(recent, left_rows(left_start + t), right_rows(right_start + t));
        while (++t % 4u != 0u && t < end);
        bank(total, recent);
        mend(total, recent);
    }
    write0(texel, total[0]);
    write1(texel, total[1]);
    write2(texel, total[2]);
    write3(texel, total[3]);
}
