// How one feature of a left row and of a right row adds to their total.
#include "math/float.glsl"

uniform uint rows, columns; // Of the result: the rows of the left and of the right operand.
uniform uint depth;         // The texels in a row of either operand.

#if defined(DOT)
#define PAIR(total, a, b) fma(a, b, total)
#elif defined(SQUARED_DISTANCE)
#define PAIR(total, a, b) fma(a - b, a - b, total)
#elif defined(MANHATTAN)
#define PAIR(total, a, b) (total + abs(a - b))
#else // Chebyshev. Comparing bits keeps a NaN, which max would drop.
#define PAIR(total, a, b) uintBitsToFloat(max(floatBitsToUint(total), floatBitsToUint(a - b) & ~SIGN_BIT))
#endif

// The same for four right rows.
vec4 pair(vec4 total, float a, vec4 b) { return PAIR(total, vec4(a), b); }

// The same for four left rows. Column i of the matrix holds the totals of left row i.
mat4 pair(mat4 total, vec4 a, vec4 b) {
    return mat4(pair(total[0], a.x, b), pair(total[1], a.y, b), pair(total[2], a.z, b), pair(total[3], a.w, b));
}

// The same for four features. Each column of a and b is a texel from one row.
mat4 pair_texels(mat4 total, mat4 a, mat4 b) {
    mat4 x = transpose(a), y = transpose(b);
    return pair(pair(pair(pair(total, x[0], y[0]), x[1], y[1]), x[2], y[2]), x[3], y[3]);
}

mat4 four_times(vec4 x) { return mat4(x, x, x, x); }

// One texel from each of four consecutive rows.
mat4 left_rows(uint texel) {
    return mat4(left4(texel), left4(texel + depth), left4(texel + 2u * depth), left4(texel + 3u * depth));
}
mat4 right_rows(uint texel) {
    return mat4(right4(texel), right4(texel + depth), right4(texel + 2u * depth), right4(texel + 3u * depth));
}

// Moves a short sum into the long one, and leaves what rounding lost as the start of the next (Kahan's method).
void bank(inout vec4 total, inout vec4 recent) {
#ifdef CHEBYSHEV
    total = recent;
#else
    precise vec4 sum = total + recent;
    precise vec4 lost = recent - (sum - total);
    total = sum;
    recent = mix(vec4(0.0), lost, lessThan(floatBitsToUint(sum) & ~SIGN_BIT, uvec4(INFINITY_BITS)));
#endif
}

void bank(inout mat4 total, inout mat4 recent) {
    for (int i = 0; i < 4; ++i) bank(total[i], recent[i]);
}
