// Forward substitution in l x = b, where l has ones on its diagonal. A pass takes block k of four unknowns out of
// the equations below them. Each call solves for those again, which costs less than a pass for each would.

// Takes from row i its multiple of unknown c of the block, if that comes before it.
Strip without(Strip row, int m, int i, int c, Strip solved) {
    Scalar factor = element_of(l_strip(m, i, STRIP_WITH(4 * k) + STRIP_WITH(c)), c);
    return 4 * k + c < i ? minus_times(row, factor, solved) : row;
}

Strip reduced(int m, int i, int strip, Strip a, Strip b, Strip c) {
    return without(without(without(x_strip(m, i, strip), m, i, 0, a), m, i, 1, b), m, i, 2, c);
}

Strip kernel(int m, int i, int strip) {
    Strip a = x_strip(m, 4 * k, strip), b = reduced(m, 4 * k + 1, strip, a, a, a);
    Strip c = reduced(m, 4 * k + 2, strip, a, b, b), d = reduced(m, 4 * k + 3, strip, a, b, c);
    return without(reduced(m, i, strip, a, b, c), m, i, 3, d);
}
