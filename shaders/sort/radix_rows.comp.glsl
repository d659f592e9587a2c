// The whole radix sort of rows that fit in shared memory. A team of threads takes each row.
#include "sort/radix_tile.comp.glsl"

uniform uint rows, code_bits;
uniform uint first_origin;

void main() {
    uint thread = gl_LocalInvocationIndex, full_team = (row_length + 15u) / 16u, teams = GROUP / full_team;
    uint number = thread / full_team, leader = number * full_team, column = 16u * (thread - leader);
    uint row = group_number() * teams + number;
    load(row, column);
    for (uint i = 0u; i < 16u; ++i) origins[i] = first_origin + column + i;

    for (uint shift = 0u; shift < code_bits; shift += 4u) {
        rank(shift, leader, min(full_team, GROUP - leader)); // The threads that are left over are a smaller team.
        move(false);
    }

    for (uint i = 0u; i < 16u; i += 4u) {
        if (number == teams || row >= rows || column + i >= row_length) continue;
        uint texel = (row * row_stride + column + i) / 4u;
        write0(texel, T4(FROM_BITS(decode(uvec4(own[i], own[i + 1u], own[i + 2u], own[i + 3u])))));
#ifdef ORIGINS
        write1(texel, ivec4(origins[i], origins[i + 1u], origins[i + 2u], origins[i + 3u]));
#endif
    }
}
