// The second half of a nearest-vector search: each sample measures its contenders directly.
#include "pairwise/close_calls.glsl"

void kernel(uint texel) {
    uvec4 distance_bits = uvec4(0u), node = uvec4(0u);
    for (uint row = 4u * texel; row < min(4u * texel + 4u, rows); ++row) {
        bool skipped;
        uvec2 match = search(row, contender_limit(row), false, skipped);
        distance_bits[row & 3u] = match.x;
        node[row & 3u] = match.y;
    }
    write_matches(texel, distance_bits, node);
}
