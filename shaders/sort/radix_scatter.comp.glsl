// The third pass for each byte. A work group sorts its tile by the byte, so that neighbouring threads then write to
// neighbouring places, and sends each digit's elements to where the totals say.
#include "sort/radix_tile.comp.glsl"

uniform uint shift;
uniform uint tiles; // Of one row.
uniform uint first_origin;

shared uint jumps[256]; // How far the elements with each digit move, from the sorted tile to the output.

void main() {
    uint thread = gl_LocalInvocationIndex, row = group_number() / tiles, number = group_number() % tiles;
    uint first = 16u * GROUP * number, column = first + 16u * thread;
    load(row, column);
#if defined(ORIGINS) && defined(FROM_STRIPS)
    read_strip(earlier_origins, row * row_stride + min(column, row_stride - 16u), origins);
#else
    for (uint i = 0u; i < 16u; ++i) origins[i] = first_origin + column + i;
#endif

    // They pass their own digit's elements in the earlier tiles, and the lesser digits' in all other tiles.
    uint digit = thread & 255u, counter = 256u * group_number() + digit;
    uint earlier = number > 0u ? totals(counter - 256u) : 0u;
    uint later = totals(256u * ((row + 1u) * tiles - 1u) + digit) - totals(counter);
    uint jump = row * row_stride + earlier + sum_before(earlier + later);
    if (thread < 256u) jumps[thread] = jump;

    rank(shift, 0u, GROUP);
    move(false);
    rank(shift + 4u, 0u, GROUP);
    move(true);

    for (uint i = 0u; i < 16u; ++i) {
        uint place = thread + i * GROUP;
        ivec2 target = strip_place(place + jumps[digit_of(own[i], shift, 255u)]);
        if (first + place < row_length) {
            imageStore(output0, target, uvec4(own[i]));
#ifdef ORIGINS
            imageStore(output1, target, uvec4(origins[i]));
#endif
        }
    }
}
