// Round k of a sweep of Francis's QR iteration. Each pair of shifts makes a bulge at the top of its block, and each
// round pushes all the bulges one row down, three rows apart. So row i takes part in at most one reflection, of the
// rows from `first` to `last`, and `v` is its element of that reflection's vector.

void kernel(int m, int i, out Scalar v, out int first, out int last) {
    int top = blocks(m, i, 0), bottom = blocks(m, i, 1);
    int bulges = clamp((bottom - top + 1) / 4, 1, most_bulges), bulge = max(top + k - i + 2, 0) / 3;
    first = top + k - 3 * bulge;
    bool moves = bottom - top > 1 && bulge < bulges && first >= top && first < bottom && i <= first + 2;
    last = moves ? min(first + 2, bottom) : first;

    // A new bulge is the first column of (h - one shift) (h - the other), in any units.
    int row = bottom - 2 * bulge;
    Scalar a = h(m, top, top) - shifts(m, row - 1, 0), b = shifts(m, row - 1, 1), c = shifts(m, row, 0);
    Scalar d = shifts(m, row, 1), below = h(m, top + 1, top);
    Real shrink = power_of_two(BIAS - max(biased_exponent(rough_size(a) + rough_size(b) + rough_size(below)), 1));
    below = times_real(below, shrink);
    Scalar x0 = tx_multiply(times_real(a, shrink), h(m, top, top) - d) - tx_multiply(times_real(b, shrink), c) +
                tx_multiply(below, h(m, top, top + 1));
    Scalar x1 = tx_multiply(below, a + (h(m, top + 1, top + 1) - d)), x2 = tx_multiply(below, h(m, top + 2, top + 1));
    if (first > top) x0 = h(m, first, first - 1), x1 = h(m, first + 1, first - 1), x2 = h(m, first + 2, first - 1);
    v = reflector(x0, x1, last == first + 2 ? x2 : Scalar(0), i - first);
}
