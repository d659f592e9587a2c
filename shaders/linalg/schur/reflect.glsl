// Applies reflections I - v v^H of two or three neighbours each to the rows of h, or `across` to its columns.
// Line i takes part in that of the lines from first(m, i) to last(m, i), or in none if those are the same.

Scalar term(int m, int line, int place) {
    return tx_multiply(across ? v(m, line) : conjugate(v(m, line)), h(m, across ? place : line, across ? line : place));
}

Scalar kernel(int m, int i, int j) {
    int line = across ? j : i, place = across ? i : j, start = first(m, line), count = last(m, line) - start + 1;
    if (count < 2) return h(m, i, j);
    if (!across && i > start && j < start) return Scalar(0); // The bulge that the reflection was made to clear.
    precise Scalar overlap = term(m, start, place) + term(m, start + 1, place);
    if (count > 2) overlap += term(m, start + 2, place);
    precise Scalar result = h(m, i, j) - tx_multiply(across ? conjugate(v(m, line)) : v(m, line), overlap);
    return result;
}
