// A step of Gaussian elimination: swaps the pivot's row with row k, and takes multiples of it from the rows below.
// The last two elements of a row are its tag, which no other row has. It moves with the row, and so records the swaps.

vec4 kernel(int i, int quad) {
    // The last level of the search, over the few rows that lu_search.glsl has left.
    int best = k / span, last = panel_shape.y - 1;
    float pivot = 0.0;
    for (int c = k / span; c < candidates_shape.x; ++c) {
        float element = AT(candidates, c, k);
        if (abs(element) > abs(pivot) || tx_isnan(element)) best = c, pivot = element;
    }
    // The pivot's old place takes row k.
    int source = panel_vec4(i, last).zw == candidates_vec4(best, last).zw ? k : i;
    vec4 pivot_row = candidates_vec4(best, quad), row = panel_vec4(source, quad);
    if (i <= k) return i == k ? pivot_row : row;

    // A zero pivot has only zeros below it, so there is nothing to eliminate. Subnormal numbers count as zero.
    float multiplier = abs(pivot) < 1.17549435e-38 ? 0.0 : tx_divide(AT(panel, source, k), pivot);
    vec4 result = after_step(k, quad, row, multiplier, minus_times(row, multiplier, pivot_row));
    return quad == last ? vec4(result.xy, row.zw) : result;
}
