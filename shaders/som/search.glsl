// For small jobs: a row's nearest node by Euclidean distance, from its differences to every node but the excluded one.
// The rows of x and of the nodes come as groups of four features.

// Missing values make no difference.
vec4 difference(int row, int node, int group) {
    vec4 value = x_vec4(row, group);
    precise vec4 gap = value - nodes_vec4(node, group);
    return if_known(value, gap);
}

void kernel(int row, out int winner, out float nearness) {
    float infinite = uintBitsToFloat(0x7f800000u);
    int excluded = exclude(row);

    // The least of the nodes' greatest differences is about the size of the answer. In that unit, the squares of the
    // nodes that could win neither overflow nor underflow.
    float size = infinite;
    for (int node = 0; node < nodes_shape.x; ++node) {
        vec4 most = vec4(0.0);
        for (int group = 0; group < nodes_shape.y; ++group) most = max(most, abs(difference(row, node, group)));
        if (node != excluded) size = min(size, greatest(most));
    }
    vec2 unit = unit_of(size);

    float least = infinite;
    winner = -1;
    for (int node = 0; node < nodes_shape.x; ++node) {
        // Short sums are added into a long one, in the order in which tx::nearest adds them.
        precise vec4 total = vec4(0.0), recent = vec4(0.0);
        for (int group = 0; group < nodes_shape.y; ++group) {
            precise vec4 gap = difference(row, node, group) * unit.y;
            recent = fma(gap, gap, recent);
            if ((group & 31) == 31) total += recent, recent = vec4(0.0);
        }
        total += recent;
        precise float squares = (total.x + total.y) + (total.z + total.w);
        if (node != excluded && tx_less(squares, least)) least = squares, winner = node;
    }
    nearness = tx_sqrt(least) * unit.x;
    if (tx_isinf(nearness)) winner = -1;
}
