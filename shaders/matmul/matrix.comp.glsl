// A matrix product on the compute back end.
#include "matmul/blocked.comp.glsl"
#include "matmul/pieces.glsl"

void main() {
    uint across = (columns + 127u) / 128u, down = (rows + 127u) / 128u;
    uint matrix = group_number() / across / down, batch = matrix / pieces;
    uvec2 corner = 128u * uvec2(group_number() / across % down, group_number() % across);
    uint left_start = (batch * rows + corner.x) * depth, right_start = (batch * columns + corner.y) * depth;
    uint first = matrix % pieces * piece_depth, end = min(first + piece_depth, depth);

    mat4 totals[2u * QUADS];
    for (uint j = 0u; j < QUADS; ++j) totals[j] = totals[j + QUADS] = upper[j] = lower[j] = mat4(0.0);
    fetch_slab(left_start + first, right_start + first);
    vec4 centre = centre_at(first + own_texel());
    for (uint t = first, slab = 0u; t < end;) {
        for (uint stop = min(t + run, end); t < stop; t += 4u, slab ^= 1u) {
            store_slab(slab, end - t, vec2(1.0), centre);
            barrier();
            fetch_slab(left_start + t + 4u, right_start + t + 4u);
            centre = centre_at(t + 4u + own_texel());
            multiply_slab(slab, end - t);
        }
        for (uint j = 0u; j < QUADS; ++j) {
            bank(totals[j], upper[j]);
            bank(totals[j + QUADS], lower[j]);
        }
    }

    for (uint i = 0u; i < 2u * QUADS; ++i) {
        uvec2 at = corner + 4u * (place() + uvec2(i / QUADS * 16u, i % QUADS * SPREAD));
        for (uint row = 0u; row < 4u; ++row)
            if (at.x + row < rows && at.y < columns)
                write0((matrix * rows + at.x + row) * ((columns + 3u) / 4u) + at.y / 4u, transpose(totals[i])[row]);
    }
}
