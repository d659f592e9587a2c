// What the SOM's kernels share to keep sums accurate and squares in range.

// Adds to four sums, which are sum[0] - sum[1], where sum[1] is what rounding put into sum[0] (Kahan's method).
// A sum that has overflowed needs no correction, which would turn it into NaN.
void add_to(inout mat2x4 sum, vec4 term) {
    precise vec4 corrected = term - sum[1];
    precise vec4 total = sum[0] + corrected;
    precise vec4 excess = (total - sum[0]) - corrected;
    sum = mat2x4(total, mix(vec4(0.0), excess, lessThan(floatBitsToUint(total) << 1, uvec4(0xff000000u))));
}

// The power of two at or below a size, and its reciprocal. Multiplying by either is exact.
vec2 unit_of(float size) {
    int exponent = clamp(floatBitsToInt(size) >> 23, 1, 253);
    return intBitsToFloat(ivec2(exponent, 254 - exponent) << 23);
}

float greatest(vec4 sizes) { return max(max(sizes.x, sizes.y), max(sizes.z, sizes.w)); }

// The terms, but 0 wherever the value that they come from is missing.
vec4 if_known(vec4 value, vec4 terms) {
    return mix(terms, vec4(0.0), greaterThan(floatBitsToUint(value) << 1, uvec4(0xff000000u)));
}

// What four values of a row add to a node's sums: their differences from an origin, or else their weight.
vec4 term_of(vec4 value, vec4 start, float share, bool counting) {
    precise vec4 terms = counting ? vec4(share) : share * (value - start);
    return share == 0.0 ? vec4(0.0) : if_known(value, terms);
}
