// Each thread of a radix sort starts from the codes of 16 neighbouring elements.
#include "sort/radix_keys.glsl"
#include "sort/strips.glsl"

uint own[16];

// Reads them from a column of a row on. Past the row's end they are fillers.
void load(uint row, uint column) {
#ifdef FROM_STRIPS
    read_strip(items, row * row_stride + min(column, row_stride - 16u), own);
#else
    uint first = row * row_length + column, bits[20];
    for (int i = 0; i < 5; ++i) {
        uvec4 x = i < 4 || (first & 3u) != 0u ? uvec4(TO_BITS(items4(first / 4u + uint(i)))) : uvec4(0u);
        for (int j = 0; j < 4; ++j) bits[4 * i + j] = x[j];
    }
    // A row may start anywhere in a texel.
    for (int i = 0; i < 18; ++i) bits[i] = (first & 1u) != 0u ? bits[i + 1] : bits[i];
    for (int i = 0; i < 16; ++i) own[i] = encode((first & 2u) != 0u ? bits[i + 2] : bits[i]);
#endif
    if (column + 16u > row_length)
        for (uint i = 0u; i < 16u; ++i) own[i] = column + i < row_length ? own[i] : filler();
}
