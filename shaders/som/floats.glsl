// What the SOM's kernels share to keep sums accurate and squares in range.

// Adds to a sum that is sum.x - sum.y, where y is what rounding put into x (Kahan's method).
void add_to(inout vec2 sum, float term) {
    precise float corrected = term - sum.y;
    precise float total = sum.x + corrected;
    precise float excess = (total - sum.x) - corrected;
    sum = vec2(total, excess);
}

// The power of two at or below a size, and its reciprocal. Multiplying by either is exact.
vec2 unit_of(float size) {
    int exponent = clamp(floatBitsToInt(size) >> 23, 1, 253);
    return intBitsToFloat(ivec2(exponent, 254 - exponent) << 23);
}
