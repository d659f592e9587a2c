// The screen on the compute back end. A work group takes 128 samples through one chunk of nodes, 128 at a time.
#include "nearest/feed.comp.glsl"
#include "nearest/scores.glsl"
#include "nearest/strands.glsl"
#ifdef GAPS
#include "nearest/gaps.comp.glsl"
#endif

// The best nodes so far for four samples. Nodes are ranked in groups of four, which costs half as much as one by one.
// Which member won shows in the least score at each place in a group; and since any other node differs from the winner
// in its group or in its place, the second best of all is the second best group or the second best place.
struct GroupedBest {
    BestTwo groups;
    mat4 by_place;
};

GroupedBest no_grouped_best() { return GroupedBest(no_best_two(), four_times(vec4(infinity()))); }

void enter_block(inout GroupedBest c, mat4 scores, uint row, uint node) {
    mat4 turned = by_node(scores, row, node);
    enter(c.groups, least_of(turned), ivec4(node));
    for (int i = 0; i < 4; ++i) c.by_place[i] = min(c.by_place[i], turned[i]);
}

BestTwo best_two_of(GroupedBest c) {
    if (GROUP == 4u) return c.groups;
    BestTwo places = no_best_two();
    for (int i = 0; i < 4; ++i) enter(places, c.by_place[i], ivec4(i));
    return BestTwo(c.groups.best, min(c.groups.second, places.second), c.groups.winner + places.winner);
}

void share(uint quad, BestTwo s, uint first_node) {
    for (uint i = 0u; i < 4u; ++i) {
        slabs[4u * quad + i] = s.best[i];
        slabs[4u * quad + i + 2048u] = s.second[i];
        slabs[4u * quad + i + 4096u] = float(s.winner[i] - int(first_node));
    }
}

void main() {
    uint chunk = group_number() % chunks, top = group_number() / chunks * 128u;
    uint first = chunk * chunk_nodes, end = min(first + chunk_nodes, columns);
    uvec2 own = 4u * place();
    GroupedBest above = no_grouped_best(), below = no_grouped_best();
    vec2 own_factors = vec2(factor_of(top + own_row()), factor_of(top + own_row() + 64u));

    // Everything is fetched a step before it is needed.
    fetch_slab(top * depth, first * depth);
    vec4 centre = centre4(own_texel()), starts[QUADS];
    for (uint j = 0u; j < QUADS; ++j) starts[j] = first_scores(first + own.y + 4u * j * SPREAD);
    for (uint node = first, slab = 0u; node < end; node += 128u) {
        for (uint j = 0u; j < QUADS; ++j) upper[j] = lower[j] = transpose(four_times(starts[j]));
        for (uint t = 0u; t < depth; t += 4u, slab ^= 1u) {
#ifdef GAPS
            slab = 0u;
            barrier();
            fill_gaps(depth - t, centre);
#endif
            store_slab(slab, depth - t, own_factors, centre);
            barrier();
            uint next = t + 4u < depth ? t + 4u : 0u;
            fetch_slab(top * depth + next, (next > 0u ? node : node + 128u) * depth + next);
            centre = centre4(next + own_texel());
            multiply_slab(slab, depth - t);
#ifdef GAPS
            leave_out_gaps();
#endif
        }
        for (uint j = 0u; j < QUADS; ++j) starts[j] = first_scores(node + 128u + own.y + 4u * j * SPREAD);
        for (uint j = 0u; j < QUADS; ++j) {
            enter_block(above, transpose(upper[j]), top + own.x, node + own.y + 4u * j * SPREAD);
            enter_block(below, transpose(lower[j]), top + own.x + 64u, node + own.y + 4u * j * SPREAD);
        }
    }

    // Several threads have a best two for each sample. They meet in shared memory.
    barrier();
    share(place().y * 32u + place().x, best_two_of(above), first);
    share(place().y * 32u + place().x + 16u, best_two_of(below), first);
    barrier();
    uint quad = gl_LocalInvocationIndex;
    if (quad >= 32u || top + 4u * quad >= rows) return;
    BestTwo all = no_best_two();
    for (uint other = quad; other < 32u * SPREAD; other += 32u) {
        enter(all, shared4(other), ivec4(shared4(other + 1024u)) + int(first));
        all.second = min(all.second, shared4(other + 512u));
    }
    find_margin();
    vec4 worst = vec4(close_to(all.best.x), close_to(all.best.y), close_to(all.best.z), close_to(all.best.w));
    ivec4 strands = ivec4(0);
    for (uint i = 0u; i < SPREAD; ++i) strands |= ivec4(lessThanEqual(shared4(quad + 32u * i), worst)) << i;
    mat4 outcomes = transpose(mat4(all.best, all.second, all.winner, strands));
    for (uint i = 0u; i < 4u; ++i) write0(chunk * padded_rows + top + 4u * quad + i, outcomes[i]);
}
