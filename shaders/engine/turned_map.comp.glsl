// Stores an expression that reads an array across its rows, as a transposition does. The results that share a fetched
// texel lie a row apart, and so anywhere in the texture. A work group takes a block of 16 rows by 8 texels, which finds
// them in its cache. Each row has the pairs of texels that start in it, since memory is written in such pairs.
layout(local_size_x = 2, local_size_y = 16, local_size_z = 4) in;

uniform uint row_length;
uniform uvec4 blocks; // As an axis; x is the number along a row.

uint first_texel(uint row) { return (row * row_length + 7u) / 8u * 2u; }

void main() {
    uint band = group_number(), block = coordinate(band, blocks);
    uint row = 16u * band + gl_LocalInvocationID.y;
    uint texel = first_texel(row) + 8u * block + 2u * gl_LocalInvocationID.z + gl_LocalInvocationID.x;
    if (texel < min(first_texel(row + 1u), output_texels)) write0(texel, value4(texel));
}
