// One pass of Stockham's FFT. Before it, each block of a line holds the transform of a subsequence. The pass joins
// `radix` such blocks, which lie far apart, into one. Each result is a polynomial in one root of unity.
//   x:      (line, radix, block, frequency, beside)
//   result: (line, block, radix, frequency, beside)
Scalar kernel(int line, int block, int part, int frequency, int beside) {
    int radix = x_shape[1], done = x_shape[3];
    Scalar w = root(uint(part * done + frequency), uint(radix * done), unit);
    if (backward) w.y = -w.y;
    Scalar total = x(line, radix - 1, block, frequency, beside);
    for (int term = radix - 2; term >= 0; --term) total = turned(total, w) + x(line, term, block, frequency, beside);
    return total * scale;
}
