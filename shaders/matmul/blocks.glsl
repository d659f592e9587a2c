// Pairing whole texels and 4 x 4 blocks, as a fragment does.
#include "matmul/pairing.glsl"

// With GAPS, a NaN on the left is a missing value, which differs by 0 from any finite one. This makes such values 0,
// and returns what the right values are multiplied by before they are added: -1 or 0. It masks bits because NVIDIA's
// compiler lets the NaN through a `?:` here.
vec4 mask_gaps(inout vec4 left) {
    ivec4 keep = ivec4((floatBitsToUint(left) & ~SIGN_BIT) - INFINITY_BITS - 1u) >> 31;
    left = intBitsToFloat(floatBitsToInt(left) & keep);
    return intBitsToFloat(floatBitsToInt(-1.0) & keep);
}

// Adds one feature of a left row and of four right rows to their totals.
vec4 pair(vec4 total, float a, vec4 b) { return PAIR(total, vec4(a), b); }

// The same for four left rows and one right row.
vec4 pair(vec4 total, vec4 a, float b) {
#ifdef GAPS
    vec4 signs = mask_gaps(a);
    return PAIR(total, fma(signs, vec4(b), a), vec4(0.0));
#else
    return PAIR(total, a, vec4(b));
#endif
}

// The same for four features of one left row. Each column of b is a feature.
vec4 pair(vec4 total, vec4 a, mat4 b) {
    return pair(pair(pair(pair(total, a.x, b[0]), a.y, b[1]), a.z, b[2]), a.w, b[3]);
}

// The same for four left rows. Each column of a and b is a texel from one row.
mat4 pair_texels(mat4 total, mat4 a, mat4 b) {
    mat4 y = transpose(b);
    return mat4(pair(total[0], a[0], y), pair(total[1], a[1], y), pair(total[2], a[2], y), pair(total[3], a[3], y));
}

// One texel from each of four consecutive rows.
mat4 left_rows(uint texel) {
    return mat4(left4(texel), left4(texel + depth), left4(texel + 2u * depth), left4(texel + 3u * depth));
}
mat4 right_rows(uint texel) {
    return mat4(right4(texel), right4(texel + depth), right4(texel + 2u * depth), right4(texel + 3u * depth));
}
