// Turns a picture that the radix sort leaves into an ordinary array. A work group makes a block of texels that is wide
// enough to use all that it reads of the strips.
#include "sort/radix_keys.glsl"
#include "sort/strips.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

uniform uvec4 columns; // A row, as an axis.
uniform uint last;     // The array's last element.

void main() {
    uint across = (output_width + 15u) / 16u;
    uvec2 place = 16u * uvec2(group_number() % across, group_number() / across) + gl_LocalInvocationID.xy;
    uint texel = place.y * output_width + place.x;
    if (place.x >= output_width || texel >= output_texels) return;
    uvec4 row = min(consecutive(4u * texel), last), column = coordinate(row, columns), codes;
    for (int i = 0; i < 4; ++i) codes[i] = texelFetch(items, strip_place(row[i] * row_stride + column[i]), 0).x;
    write0(texel, T4(FROM_BITS(decode(codes))));
}
