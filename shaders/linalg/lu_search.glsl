// One level of the search for a pivot: of each `group` rows, keeps the first that is largest in column k.
// A row here stands for `span` rows of the matrix, and the first k of those have been pivots already.
// A NaN, which an overflow leaves, beats every number. So it ends up in u, which the host checks.
Strip kernel(int m, int winner, int strip) {
    int best = max(winner * group, k / span);
    Real largest = 0.0;
    for (int i = best; i < min((winner + 1) * group, panel_shape.y); ++i) {
        Real size = rough_size(AT(panel, m, i, k));
        if (size > largest || tx_isnan(size)) best = i, largest = size;
    }
    return panel_strip(m, best, strip);
}
