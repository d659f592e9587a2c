// A copy of an array that lies in strips.
#include "nearest/sketches.glsl"

uniform uint shift;
uniform uint depth, pitch; // The texels in a row, and from one row of the copy to the next.

void kernel(uint place) {
    uint texel = out_of_strips(place, shift);
    write0(place, plain4(texel / pitch * depth + texel % pitch));
}
