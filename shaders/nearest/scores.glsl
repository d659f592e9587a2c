// The screen of a nearest-vector search. For each sample and each chunk of nodes it keeps the best two scores, and the
// best node. A score is the squared distance less the sample's own squared length, |w|^2 - 2 x.w, which makes the
// search a matrix product. With a GROUP of 4 and not 1, it only picks four nodes, named by the first.
// With another pairing than DOT, a score is a plain sum over the differences. GAPS leaves out missing values.
#include "matmul/blocks.glsl"
#include "nearest/best_two.glsl"

uniform uint chunk_nodes, chunks;
uniform uint padded_rows; // The samples, rounded up to a multiple of 8.
uniform bool excludes;

mat4 four_times(vec4 x) { return mat4(x, x, x, x); }

// The scores that a sample starts from against the four nodes from `node`. Nodes that do not exist cannot win.
vec4 first_scores(uint node) {
    return mix(vec4(infinity()), bias4(node >> 2), lessThan(consecutive(node), uvec4(columns)));
}

// Of the scores of the samples from `row` against the nodes from `node`, a column for each node.
mat4 by_node(mat4 scores, uint row, uint node) {
    mat4 turned = transpose(scores);
#ifdef EXCLUDE
    if (!excludes) return turned;
    vec4 barred = exclude4(row >> 2) - float(node);
    for (int i = 0; i < 4; ++i) turned[i] = mix(turned[i], vec4(infinity()), equal(barred, vec4(i)));
#endif
    return turned;
}

vec4 least_of(mat4 scores) { return min(min(scores[0], scores[1]), min(scores[2], scores[3])); }

// What a sample is multiplied by before the centre is taken from it.
float factor_of(uint row) {
#ifdef FACTORS
    return factors(row);
#elif defined(GAPS) && defined(DOT)
    return -2.0;
#else
    return 1.0;
#endif
}
