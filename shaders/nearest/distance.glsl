// Distances by direct differences, leaving out the features that a sample lacks (NaN).
// AT_ONCE texels of each vector are in flight together.
#include "math/divide.glsl"

uniform uint rows, columns, depth; // Samples, nodes, and the texels in each.

bvec4 known(vec4 x) { return lessThanEqual(floatBitsToUint(x) & ~SIGN_BIT, uvec4(INFINITY_BITS)); }

// Adds to a sum of squares that is `squares` * 4^power, and so neither overflows nor underflows.
void add_squares(inout float squares, inout int power, vec4 x) {
    int raised = clamp(exponent_of(max(max(abs(x.x), abs(x.y)), max(abs(x.z), abs(x.w)))), power, 126);
    vec4 y = times(x, two_to(-raised));
    squares = squares * two_to(2 * max(power - raised, -63)) + dot(y, y);
    power = raised;
}

// Squares of differences have twice the range of a float. So they are also summed after the differences have been
// multiplied by these powers of two, and one of the three sums is always in range (Blue's method).
const int MAGNIFIED = 90, REDUCED = -80;

// In x the distance, which if Euclidean is squared; and then in y and z the magnified and the reduced sum.
// Several invocations can share the sums: this one takes the texels part, part + parts, and so on.
vec3 sums_to(uint row, uint node, uint part, uint parts) {
#ifdef METRIC_COSINE
    // 1 - cos is half the squared distance between unit vectors, a form that does not cancel at small angles.
    vec2 coarse = vec2(1.0), fine = vec2(not_a_number());
#ifdef FACTORS
    fine = vec2(factors(row), node_factors(node)); // They are NaN for rows with gaps, and for those of extreme length.
#endif
    if (is_nan(fine.x) || is_nan(fine.y)) {
        vec2 squares = vec2(0.0);
        ivec2 power = ivec2(-126);
        for (uint t = 0u; t < depth; ++t) {
            vec4 x = samples4(row * depth + t);
            add_squares(squares.x, power.x, mix(vec4(0.0), x, known(x)));
            add_squares(squares.y, power.y, mix(vec4(0.0), nodes4(node * depth + t), known(x)));
        }
        if (is_zero(squares.x) || is_zero(squares.y)) return vec3(part == 0u);
        coarse = vec2(two_to(-power.x), two_to(-power.y));
        fine = vec2(tx_divide(1.0, tx_sqrt(squares.x)), tx_divide(1.0, tx_sqrt(squares.y)));
    }
#endif
    // Short sums are added into a long one, which keeps rounding far below the search's tolerance.
    precise vec4 total = vec4(0.0);
    precise vec2 scaled = vec2(0.0);
    uvec4 largest = uvec4(0u);
    for (uint first = part; first < depth; first += 32u * parts) {
        precise vec4 recent = vec4(0.0), magnified = vec4(0.0), reduced = vec4(0.0);
        for (uint t = first; t < min(first + 32u * parts, depth); t += AT_ONCE * parts) {
            vec4 x[AT_ONCE], w[AT_ONCE];
            for (uint i = 0u; i < AT_ONCE; ++i) {
                x[i] = samples4(row * depth + t + i * parts);
                w[i] = nodes4(node * depth + t + i * parts);
            }
            for (uint i = 0u; i < AT_ONCE; ++i) {
#ifdef METRIC_COSINE
                precise vec4 gap = times(x[i], coarse.x) * fine.x - times(w[i], coarse.y) * fine.y;
#else
                precise vec4 gap = x[i] - w[i];
#endif
                gap = mix(vec4(0.0), mix(vec4(0.0), gap, known(x[i])), bvec4(t + i * parts < depth));
#if defined(METRIC_MANHATTAN)
                recent += abs(gap);
#elif defined(METRIC_CHEBYSHEV)
                largest = max(largest, floatBitsToUint(gap) & ~SIGN_BIT);
#else
                recent = fma(gap, gap, recent);
#endif
#ifdef METRIC_EUCLIDEAN
                vec4 up = times(gap, two_to(MAGNIFIED)), down = times(gap, two_to(REDUCED));
                magnified = fma(up, up, magnified);
                reduced = fma(down, down, reduced);
#endif
            }
        }
        total += recent;
        scaled += vec2(dot(magnified, vec4(1.0)), dot(reduced, vec4(1.0)));
    }
    precise float sum = (total.x + total.y) + (total.z + total.w);
#if defined(METRIC_CHEBYSHEV)
    sum = uintBitsToFloat(max(max(largest.x, largest.y), max(largest.z, largest.w)));
#elif defined(METRIC_COSINE)
    sum *= 0.5;
#endif
    return vec3(sum, scaled);
}

// Distances are compared by keys: the bits of a float, which order as its values do. The key of a squared distance
// needs no sign, and has a ninth bit of exponent in its place.
#ifdef METRIC_EUCLIDEAN
const uint FAR = 511u << 23; // The key of a distance that is infinite or NaN.

uint key_of(vec3 sums) {
    bool tiny = magnitude(sums.x) < magnitude(two_to(-80)), huge = !is_finite(sums.x);
    float sum = tiny ? sums.y : huge ? sums.z : sums.x;
    int exponent = exponent_of(sum) - 2 * (tiny ? MAGNIFIED : huge ? REDUCED : 0);
    return is_zero(sum) ? 0u : exponent > 255 ? FAR : uint(exponent + 255) << 23 | magnitude(sum) & 0x007fffffu;
}

// The squared distance, as near as a float comes.
float sum_of(uint key) {
    return key == 0u ? 0.0 : times_two_to(fraction_of(uintBitsToFloat(key)), int(key >> 23) - 255);
}

float distance_of(uint key) {
    int exponent = int(key >> 23) - 255;
    float root = tx_sqrt(fraction_of(uintBitsToFloat(key)) * two_to(exponent & 1));
    return key == 0u ? 0.0 : key == FAR ? infinity() : times_two_to(root, exponent >> 1);
}
#else
const uint FAR = INFINITY_BITS;

uint key_of(vec3 sums) { return min(magnitude(sums.x), FAR); }
float sum_of(uint key) { return uintBitsToFloat(key); }
float distance_of(uint key) { return uintBitsToFloat(key); }
#endif
