// For each sample, the least squared distance to each block of 64 nodes. A work group takes 128 samples through 1,024
// nodes, 128 at a time, and a block is the nodes that one thread meets on the way.
#include "nearest/feed.comp.glsl"

// The bits of distances order as they do, with NaN last.
uvec4 least_with(uvec4 least, mat4 distances) {
    for (int i = 0; i < 4; ++i) least = min(least, floatBitsToUint(distances[i]));
    return least;
}

void main() {
    uint chunks = columns / 1024u, chunk = group_number() % chunks, top = group_number() / chunks * 128u;
    uvec4 above = uvec4(0x7fffffffu), below = above;
    fetch_slab(top * depth, 1024u * chunk * depth);
    for (uint node = 1024u * chunk, slab = 0u; node < 1024u * (chunk + 1u); node += 128u) {
        for (uint j = 0u; j < QUADS; ++j) upper[j] = lower[j] = mat4(0.0);
        for (uint t = 0u; t < depth; t += 4u, slab ^= 1u) {
            store_slab(slab, depth - t, vec2(1.0), vec4(0.0));
            barrier();
            uint next = t + 4u < depth ? t + 4u : 0u;
            fetch_slab(top * depth + next, (next > 0u ? node : node + 128u) * depth + next);
            multiply_slab(slab, depth - t);
        }
        for (uint j = 0u; j < QUADS; ++j) above = least_with(above, upper[j]), below = least_with(below, lower[j]);
    }
    // The result has a row for each block, which is padded to whole tiles.
    uint texel = ((16u * chunk + place().y) * ((rows + 127u) & ~127u) + top) / 4u + place().x;
    write0(texel, uintBitsToFloat(above));
    write0(texel + 16u, uintBitsToFloat(below));
}
