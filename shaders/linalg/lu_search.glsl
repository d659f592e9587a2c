// One level of the search for a pivot: of each `group` rows, keeps the first that is largest in column k.
// A row here stands for `span` rows of the matrix, and the first k of those have been pivots already.
// A NaN, which an overflow leaves, beats every number. So it ends up in u, which the host checks.
vec4 kernel(int winner, int quad) {
    int best = max(winner * group, k / span);
    float largest = 0.0;
    for (int i = best; i < min((winner + 1) * group, panel_shape.x); ++i) {
        float size = abs(AT(panel, i, k));
        if (size > largest || tx_isnan(size)) best = i, largest = size;
    }
    return panel_vec4(best, quad);
}
