// x times 2^exponent, in two halves so that neither factor leaves the range of the type.
Real scaled(Real x, float exponent) {
    int whole = int(clamp(exponent, float(2 - 2 * BIAS), float(2 * BIAS - 2)));
    return tx_multiply(tx_multiply(x, power_of_two(whole >> 1)), power_of_two(whole - (whole >> 1)));
}
