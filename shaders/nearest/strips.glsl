// A copy of an array that lies in strips, with zeros after each row.
#include "nearest/sketches.glsl"

uniform uint shift;
uniform uint depth;  // The texels in a row.
uniform uvec4 pitch; // As an axis: those from one row of the copy to the next.

void kernel(uint place) {
    uint row = out_of_strips(place, shift), texel = coordinate(row, pitch);
    write0(place, texel < depth ? plain4(row * depth + texel) : vec4(0.0));
}
