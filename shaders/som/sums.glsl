// For small jobs: each node goes through all the rows of x, and sums them by their weights and the pull of their own
// nodes. With a limit of 0 that is the sum of the node's own rows; with a row for each node, it is smoothing.
// The first columns sum differences from the origin, and any after them the weights of the values that are known.
// `weights` and `origin` may have one row for all, as an index beyond an edge reads the edge.
float kernel(int node, int column) {
    bool counting = column >= x_shape.y;
    int feature = counting ? column - x_shape.y : column;
    float start = origin(node, feature);
    vec2 sum = vec2(0.0);
    for (int row = 0; row < x_shape.x; ++row) {
        int own = labels(row);
        float value = x(row, feature), share = pull(node, own, falloff, limit) * weights(row, 0);
        precise float term = counting ? share : share * (value - start);
        add_to(sum, own < 0 || share == 0.0 || tx_isnan(value) ? 0.0 : term);
    }
    return sum.x;
}
