// For small jobs: each node goes through all the rows of x, and sums them by their weights and the pull of their own
// nodes, which smooths the sums as well. With a limit of 0 it sums only its own rows.
// The first groups of four sum differences from the origin, and any after them the weights of the known values.
#include "grid.glsl"

vec4 kernel(int node, int place) {
    int group = place % x_shape.y;
    vec4 start = origin_vec4(node, group);
    mat2x4 sum = mat2x4(0.0);
    for (int row = 0; row < x_shape.x; ++row) {
        float share = labels(row) < 0 ? 0.0 : pull(node, labels(row), falloff, limit) * weights(row, 0);
        add_to(sum, term_of(x_vec4(row, group), start, share, place != group));
    }
    return sum[0];
}
