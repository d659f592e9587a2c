// Bluestein's chirp exp(-pi i k^2 / n), for k between -n and n; the negative k come last. The square is reduced
// modulo 2n bit by bit, as it does not fit in 32.
Scalar kernel(int place) {
    uint k = uint(min(place, kernel_shape - place)), period = 2u * uint(n), square = 0u;
    if (k >= uint(n)) return Scalar(0);
    for (int bit = findMSB(k); bit >= 0; --bit) {
        square = 2u * square + ((k >> bit) & 1u) * k;
        if (square >= period) square -= period;
        if (square >= period) square -= period;
    }
    return root(square, period, unit);
}
