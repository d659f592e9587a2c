// Forward substitution in l x = b, where l has ones on its diagonal. A pass takes block k of four unknowns out of
// the equations below them. Each call solves for those again, which costs less than a pass for each would.

// Row i of x, less its multiples of those of the unknowns that come before it.
Strip reduced(int m, int i, int strip, Strip solved[4]) {
    Strip row = x_strip(m, i, strip);
    for (int c = 0; c < 4; ++c) {
        Scalar factor = element_of(l_strip(m, i, STRIP_WITH(4 * k) + STRIP_WITH(c)), c);
        row = 4 * k + c < i ? minus_times(row, factor, solved[c]) : row;
    }
    return row;
}

Strip kernel(int m, int i, int strip) {
    Strip solved[4] = Strip[4](Strip(0), Strip(0), Strip(0), Strip(0));
    for (int r = 0; r < 4; ++r) solved[r] = reduced(m, 4 * k + r, strip, solved);
    return reduced(m, i, strip, solved);
}
