// The screen of a nearest-vector search. For each sample and each chunk of nodes it keeps the best score, who made it,
// and the second best. A score is the squared distance less the sample's own squared length, |w|^2 - 2 x.w, which makes
// the search a matrix product. Nodes compete in groups of GROUP (1 or 4), and a group is named by its first node.
#include "pairwise/pairing.glsl"

uniform uint chunk_nodes, chunks;
uniform uint padded_rows; // The samples, rounded up to a multiple of 8.

// The standings of four samples.
struct Standings {
    vec4 best;
    vec4 second;
    ivec4 winner;
};

Standings no_standings() { return Standings(vec4(infinity()), vec4(infinity()), ivec4(-1)); }

void enter(inout Standings s, vec4 score, ivec4 node) {
    for (int i = 0; i < 4; ++i) s.winner[i] = score[i] < s.best[i] ? node[i] : s.winner[i];
    s.second = min(s.second, max(s.best, score));
    s.best = min(s.best, score);
}

// The scores that a sample starts from against the four nodes from `node`. Nodes that do not exist cannot win.
vec4 first_scores(uint node) {
    return mix(vec4(infinity()), bias4(node >> 2), lessThan(consecutive(node), uvec4(columns)));
}

mat4 four_times(vec4 x) { return mat4(x, x, x, x); }

// Enters the scores of the samples from `row` against the nodes from `node`.
void enter_block(inout Standings s, mat4 scores, uint row, uint node) {
    mat4 by_node = transpose(scores);
#ifdef EXCLUDE
    ivec4 barred = exclude4(row >> 2) - int(node);
    for (int i = 0; i < 4; ++i) by_node[i] = mix(by_node[i], vec4(infinity()), equal(barred, ivec4(i)));
#endif
    if (GROUP == 4u) {
        enter(s, min(min(by_node[0], by_node[1]), min(by_node[2], by_node[3])), ivec4(node));
    } else {
        for (int i = 0; i < 4; ++i) enter(s, by_node[i], ivec4(node) + i);
    }
}
