// A matrix product on the compute back end.
#include "pairwise/blocked.comp.glsl"

uniform uint pieces, piece_depth; // A long depth is cut into pieces, whose results are added afterwards.

void main() {
    uint across = (columns + 127u) / 128u, down = (rows + 127u) / 128u;
    uint matrix = group_number() / across / down, batch = matrix / pieces;
    uvec2 corner = 128u * uvec2(group_number() / across % down, group_number() % across);
    uint left_start = (batch * rows + corner.x) * depth, right_start = (batch * columns + corner.y) * depth;
    uint first = matrix % pieces * piece_depth, end = min(first + piece_depth, depth);

    mat4 total[4];
    for (int i = 0; i < 4; ++i) total[i] = block[i] = mat4(0.0);
    fetch_slab(left_start, right_start, first, end);
    for (uint t = first, slab = 0u; t < end; t += 4u, slab ^= 1u) {
        store_slab(slab, vec4(0.0));
        barrier();
        fetch_slab(left_start, right_start, t + 4u, end);
        multiply_slab(slab);
        for (int i = 0; i < 4; ++i) bank(total[i], block[i]);
    }

    for (uint i = 0u; i < 4u; ++i) {
        uvec2 at = corner + 4u * place() + 64u * uvec2(i >> 1, i & 1u);
        for (uint row = 0u; row < 4u; ++row)
            if (at.x + row < rows && at.y < columns)
                write0((matrix * rows + at.x + row) * ((columns + 3u) / 4u) + at.y / 4u, total[i][row]);
    }
}
