// What the kernels here share. A panel is a few columns of a matrix. It has shape (rows, quads, 4), so a call makes a
// quad: four neighbours in a row, which are one texel. Step k of a factorization finishes column k.

// Element (i, j) of an input that is laid out in quads.
#define AT(x, i, j) x(i, (j) >> 2, (j)&3)

ivec4 columns_of(int quad) { return 4 * quad + ivec4(0, 1, 2, 3); }

// a - b * c, rounded twice on every driver.
vec4 minus_times(vec4 a, float b, vec4 c) {
    precise vec4 difference = a - b * c;
    return difference;
}

// A quad after step k: as it was to the left of column k, `finished` in it, and `updated` to its right.
vec4 after_step(int k, int quad, vec4 before, float finished, vec4 updated) {
    vec4 left = mix(before, vec4(finished), equal(columns_of(quad), ivec4(k)));
    return mix(left, updated, greaterThan(columns_of(quad), ivec4(k)));
}
