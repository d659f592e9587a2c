// The screen of a nearest-vector search. For each sample and each chunk of nodes it keeps the best score, who made it,
// and the second best. A score is the squared distance less the sample's own squared length, |w|^2 - 2 x.w, which makes
// the search a matrix product. With a GROUP of 4 and not 1, it only picks four nodes, named by the first.
#include "pairwise/pairing.glsl"
#include "pairwise/standings.glsl"

uniform uint chunk_nodes, chunks;
uniform uint padded_rows; // The samples, rounded up to a multiple of 8.

// The scores that a sample starts from against the four nodes from `node`. Nodes that do not exist cannot win.
vec4 first_scores(uint node) {
    return mix(vec4(infinity()), bias4(node >> 2), lessThan(consecutive(node), uvec4(columns)));
}

mat4 four_times(vec4 x) { return mat4(x, x, x, x); }

// The contests of four samples. Nodes compete in groups of four, which costs half as much as one by one. Which member
// won shows in the least score at each place in a group; and since any other node differs from the winner in its group
// or in its place, the second best of all is the second best group or the second best place.
struct Contest {
    Standings groups;
    mat4 by_place;
};

Contest no_contest() { return Contest(no_standings(), four_times(vec4(infinity()))); }

// Enters the scores of the samples from `row` against the nodes from `node`.
void enter_block(inout Contest c, mat4 scores, uint row, uint node) {
    mat4 by_node = transpose(scores);
#ifdef EXCLUDE
    ivec4 barred = exclude4(row >> 2) - int(node);
    for (int i = 0; i < 4; ++i) by_node[i] = mix(by_node[i], vec4(infinity()), equal(barred, ivec4(i)));
#endif
    enter(c.groups, min(min(by_node[0], by_node[1]), min(by_node[2], by_node[3])), ivec4(node));
    for (int i = 0; i < 4; ++i) c.by_place[i] = min(c.by_place[i], by_node[i]);
}

Standings outcome(Contest c) {
    if (GROUP == 4u) return c.groups;
    Standings places = no_standings();
    for (int i = 0; i < 4; ++i) enter(places, c.by_place[i], ivec4(i));
    return Standings(c.groups.best, min(c.groups.second, places.second), c.groups.winner + places.winner);
}
