// What the steps of the factorizations share. Step k finishes column k of a panel.

// a - b * c, rounded twice on every driver.
Strip minus_times(Strip a, Scalar b, Strip c) {
    precise Strip difference = a - multiple(b, c);
    return difference;
}

// A strip after step k: as it was to the left of column k, `finished` in it, and `updated` to its right.
Strip after_step(int k, int strip, Strip before, Scalar finished, Strip updated) {
    return split_at(k, strip, split_at(k - 1, strip, before, Strip(finished)), updated);
}
