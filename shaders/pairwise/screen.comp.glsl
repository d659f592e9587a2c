// The screen on the compute back end. A work group takes 128 samples through one chunk of nodes, 128 at a time.
#include "pairwise/blocked.comp.glsl"
#include "pairwise/scores.glsl"

vec4 shift; // The centre, for the features that are in flight.

void fetch_centred(uint row, uint node, uint first) {
    fetch_slab(row * depth, node * depth, first, depth);
    uint t = first + (gl_LocalInvocationIndex >> 5);
    shift = gl_LocalInvocationIndex < 128u && t < depth ? centre4(t) : vec4(0.0);
}

void main() {
    uint chunk = group_number() % chunks, top = group_number() / chunks * 128u;
    uint first = chunk * chunk_nodes, end = min(first + chunk_nodes, columns);
    uvec2 own = 4u * place();
    Standings upper = no_standings(), lower = no_standings();

    fetch_centred(top, first, 0u);
    for (uint node = first, slab = 0u; node < end; node += 128u) {
        block[0] = block[2] = first_scores(node + own.y);
        block[1] = block[3] = first_scores(node + own.y + 64u);
        for (uint t = 0u; t < depth; t += 4u, slab ^= 1u) {
            store_slab(slab, shift);
            barrier();
            bool more = t + 4u < depth;
            fetch_centred(top, more ? node : node + 128u, more ? t + 4u : 0u);
            multiply_slab(slab);
        }
        enter_block(upper, block[0], top + own.x, node + own.y);
        enter_block(upper, block[1], top + own.x, node + own.y + 64u);
        enter_block(lower, block[2], top + own.x + 64u, node + own.y);
        enter_block(lower, block[3], top + own.x + 64u, node + own.y + 64u);
    }

    // Sixteen threads have standings for each sample. They meet in shared memory.
    barrier();
    uint at = place().y * 32u + place().x;
    slabs[at] = upper.best;
    slabs[at + 16u] = lower.best;
    slabs[at + 512u] = upper.second;
    slabs[at + 528u] = lower.second;
    slabs[at + 1024u] = vec4(upper.winner - int(first));
    slabs[at + 1040u] = vec4(lower.winner - int(first));
    barrier();
    uint quad = gl_LocalInvocationIndex;
    if (quad >= 32u || top + 4u * quad >= rows) return;
    Standings all = no_standings();
    for (uint other = quad; other < 512u; other += 32u) {
        enter(all, slabs[other], ivec4(slabs[other + 1024u]) + int(first));
        all.second = min(all.second, slabs[other + 512u]);
    }
    write_standings(chunk * ((rows + 3u) / 4u) + top / 4u + quad, all);
}
