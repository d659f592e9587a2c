// The second step of top_k: the keys of the chosen blocks, end to end. Only a row's last block can be short, and what
// fills it up comes last in any stable order.
#include "sort/key.glsl"

uniform uvec4 block_length, kept; // As axes. Each row has `kept` chosen blocks.
uniform uint row_length;

void kernel(uint texel) {
    uint block = 4u * texel, within = coordinate(block, block_length), row = block; // A block is whole texels.
    coordinate(row, kept);
    uvec4 column = consecutive(uint(chosen(block)) * block_length.x + within);
    ivec4 keys;
    for (int i = 0; i < 4; ++i)
        keys[i] = column[i] < row_length ? key_of(items(row * row_length + column[i])) : LAST_KEY;
    write0(texel, keys);
}
