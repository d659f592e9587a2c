// A step of Gaussian elimination: swaps the pivot's row with row k, and takes multiples of it from the rows below.
// The last two elements of a row are its tag, which no other row has. It moves with the row, and so records the swaps.

Strip kernel(int m, int i, int strip) {
    // The last level of the search, over the few rows that lu_search.glsl has left.
    int best = k / span, strips = panel_shape.z;
    Scalar pivot = Scalar(0);
    for (int c = k / span; c < candidates_shape.y; ++c) {
        Scalar element = AT(candidates, m, c, k);
        if (rough_size(element) > rough_size(pivot) || tx_isnan(element)) best = c, pivot = element;
    }
    // The pivot's old place takes row k.
    int source = LAST_TWO(panel_strip, m, i, strips) == LAST_TWO(candidates_strip, m, best, strips) ? k : i;
    Strip pivot_row = candidates_strip(m, best, strip), row = panel_strip(m, source, strip);
    if (i <= k) return i == k ? pivot_row : row;

    // A zero pivot has only zeros below it, so there is nothing to eliminate. Subnormal numbers count as zero.
    Scalar multiplier = rough_size(pivot) < LEAST_NORMAL ? Scalar(0) : tx_divide(AT(panel, m, source, k), pivot);
    Strip result = after_step(k, strip, row, multiplier, minus_times(row, multiplier, pivot_row));
    return split_at(COLUMNS_IN(strips) - 3, strip, result, row);
}
