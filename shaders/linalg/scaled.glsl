// x times 2^exponent, in two halves so that neither factor leaves the range of float32.
float scaled(float x, float exponent) {
    int whole = int(clamp(exponent, -252.0, 252.0));
    vec2 factors = intBitsToFloat((ivec2(whole >> 1, whole - (whole >> 1)) + 127) << 23);
    return tx_multiply(tx_multiply(x, factors.x), factors.y);
}
