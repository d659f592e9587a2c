// The first step of top_k: cuts each row into blocks, and finds the least key of each.
#include "sort/key.glsl"

uniform uvec4 blocks; // The blocks of a row, as an axis.
uniform uint row_length, block_length;
uniform uint block_texels; // The most that a block touches.

void kernel(uint texel) {
    uvec4 row = consecutive(4u * texel), column = coordinate(row, blocks) * block_length;
    uvec4 first = row * row_length + column, count = min(row_length - column, block_length);
    ivec4 least = ivec4(LAST_KEY);
    for (uint taken = 0u; taken < block_texels; ++taken) {
        for (int i = 0; i < 4; ++i) {
            uint source = first[i] / 4u + taken;
            T4 x = items4(source);
            uvec4 place = consecutive(4u * source - first[i]); // Places before the block wrap round.
            for (int j = 0; j < 4; ++j) least[i] = min(least[i], place[j] < count[i] ? key_of(x[j]) : LAST_KEY);
        }
    }
    write0(texel, least);
}
