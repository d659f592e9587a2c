// Distances by direct differences, leaving out the features that a sample lacks (NaN). The Euclidean one is squared.
// AT_ONCE texels of each vector are in flight together.
#include "math/divide.glsl"

uniform uint rows, columns, depth; // Samples, nodes, and the texels in each.

bvec4 known(vec4 x) { return lessThanEqual(floatBitsToUint(x) & ~SIGN_BIT, uvec4(INFINITY_BITS)); }

// Several invocations can share a sum of squares: this one takes the texels part, part + parts, and so on.
float distance_to(uint row, uint node, uint part, uint parts) {
    vec2 scale = vec2(1.0);
#ifdef METRIC_COSINE
    // 1 - cos is half the squared distance between unit vectors, a form that does not cancel at small angles.
    vec2 squares = vec2(0.0);
    for (uint t = 0u; t < depth; ++t) {
        vec4 x = samples4(row * depth + t), w = mix(vec4(0.0), nodes4(node * depth + t), known(x));
        x = mix(vec4(0.0), x, known(x));
        squares += vec2(dot(x, x), dot(w, w));
    }
    if (is_zero(squares.x) || is_zero(squares.y)) return 1.0;
    scale = vec2(tx_divide(1.0, tx_sqrt(squares.x)), tx_divide(1.0, tx_sqrt(squares.y)));
#endif
    // Short sums are added into a long one, which keeps rounding far below the search's tolerance.
    precise vec4 total = vec4(0.0);
    uvec4 largest = uvec4(0u);
    for (uint first = part; first < depth; first += 32u * parts) {
        precise vec4 recent = vec4(0.0);
        for (uint t = first; t < min(first + 32u * parts, depth); t += AT_ONCE * parts) {
            vec4 x[AT_ONCE], w[AT_ONCE];
            for (uint i = 0u; i < AT_ONCE; ++i) {
                x[i] = samples4(row * depth + t + i * parts);
                w[i] = nodes4(node * depth + t + i * parts);
            }
            for (uint i = 0u; i < AT_ONCE; ++i) {
                precise vec4 gap = mix(vec4(0.0), x[i] * scale.x - w[i] * scale.y, known(x[i]));
                if (t + i * parts >= depth) gap = vec4(0.0);
#if defined(METRIC_MANHATTAN)
                recent += abs(gap);
#elif defined(METRIC_CHEBYSHEV)
                largest = max(largest, floatBitsToUint(gap) & ~SIGN_BIT);
#else
                recent = fma(gap, gap, recent);
#endif
            }
        }
        total += recent;
    }
    precise float sum = (total.x + total.y) + (total.z + total.w);
#if defined(METRIC_CHEBYSHEV)
    return uintBitsToFloat(max(max(largest.x, largest.y), max(largest.z, largest.w)));
#elif defined(METRIC_COSINE)
    return 0.5 * sum;
#else
    return sum;
#endif
}
