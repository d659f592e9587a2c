// Over a run of rows: the sum of their distances, how many have a node, and how many have a second nearest node that is
// not adjacent to it, which is a topographic error. Further passes add up runs of these sums.
#include "fours.glsl"
#include "grid.glsl"

vec4 errors_of(int node, int runner_up, float nearness) {
    bool apart = separation(node, runner_up) > float(adjacent) && min(node, runner_up) >= 0;
    return vec4(tx_isnan(nearness) ? 0.0 : nearness, node >= 0, apart, 0.0);
}

vec4 kernel(int part) {
    ivec2 range = ivec2(part * run, min((part + 1) * run, count));
    mat2x4 sum = mat2x4(0.0);
    mat4 terms;
    for (int i = range.x; i < range.y; i += 4) {
        if (summed) {
            for (int k = 0; k < 4; ++k) terms[k] = earlier_vec4(i + k, 0);
        } else {
            for (int k = 0; k < 4; ++k) terms[k] = errors_of(best(i + k), second(i + k), distances(i + k));
        }
        add_to(sum, total_of(terms, within(range, i)));
    }
    return sum[0];
}
