// Which of the screen's verdicts can be trusted. Its scores carry rounding errors with a known bound, so any node whose
// score is within twice that bound of the best might be the true winner, and is measured directly.
#include "pairwise/distance.glsl"

uniform uint chunk_nodes, chunks, padded_rows;

// The bits of a distance, which order as distances do and put NaN last, and the node at that distance.
const uvec2 NO_MATCH = uvec2(INFINITY_BITS, 0xffffffffu);

uvec2 nearer(uvec2 a, uvec2 b) { return b.x < a.x || (b.x == a.x && b.y < a.y) ? b : a; }

uvec2 try_node(uvec2 match, uint row, uint node) {
    float gap = distance_to(row, node);
#ifdef EXCLUDE
    if (int(node) == exclude(row)) return match;
#endif
    return is_finite(gap) ? nearer(match, uvec2(magnitude(gap), node)) : match;
}

uint standing(uint row, uint chunk) { return chunk * padded_rows + row; }

// The worst score that a contender can have; infinite if the screen is of no use, as for a sample with missing values.
float contender_limit(uint row) {
    const float UNIT = 5.97e-8; // The largest relative error of one rounding.
    float least = infinity(), squares = 0.0, features = float(4u * depth);
    for (uint chunk = 0u; chunk < chunks; ++chunk) least = min(least, best(standing(row, chunk)));
    for (uint t = 0u; t < depth; ++t) {
        vec4 x = left4(row * depth + t) - centre4(t);
        squares += dot(x, x);
    }
#ifdef DOT
    // The terms of a score add up to at most `size`. The search may miss the least squared distance by 1e-5 of it,
    // which lets many close calls pass; but likely ties are always measured, so that the lowest index wins them.
    float size = reach(0u) + 2.0 * sqrt(squares) * sqrt(reach(0u));
    float error = (features + 8.0) * UNIT * size, squared_distance = max(squares + least - error, 0.0);
    float window = max(2.0 * error - 1e-5 * squared_distance, 16.0 * UNIT * size) + 1e-30;
#ifdef METRIC_COSINE
    window += 64.0 * UNIT * (sqrt(squared_distance + 2.0 * error) + 8.0 * UNIT); // The unit vectors are rounded too.
#endif
#else
    float window = 2.0 * (features + 2.0) * UNIT * least;
#endif
    precise float limit = least + window;
    return is_finite(squares) && is_finite(reach(0u)) && is_finite(limit) ? limit : infinity();
}

// Whether more than one group of the chunk contends, so that all of it must be searched.
bool crowded(uint row, uint chunk, float limit) { return is_infinite(limit) || second(standing(row, chunk)) <= limit; }

// The nodes of a chunk that contend, as (first, end).
uvec2 contenders(uint row, uint chunk, float limit) {
    if (crowded(row, chunk, limit)) return uvec2(chunk * chunk_nodes, min((chunk + 1u) * chunk_nodes, columns));
    if (best(standing(row, chunk)) > limit) return uvec2(0u);
    uint node = uint(winner(standing(row, chunk)));
    return uvec2(node, min(node + GROUP, columns));
}

// Searches a sample's contenders, or only those outside crowded chunks. One loop serves all the chunks, so that
// neighbouring invocations measure their distances at the same time although their winners are in different chunks.
uvec2 search(uint row, float limit, bool skip_crowds, out bool skipped) {
    uvec2 match = NO_MATCH, span = uvec2(0u);
    skipped = false;
    for (uint chunk = 0u;; ++span.x) {
        for (; span.x >= span.y && chunk < chunks; ++chunk) {
            bool skip = skip_crowds && crowded(row, chunk, limit);
            span = skip ? uvec2(0u) : contenders(row, chunk, limit);
            skipped = skipped || skip;
        }
        if (span.x >= span.y) break;
        match = try_node(match, row, span.x);
    }
    return match;
}

void write_matches(uint texel, uvec4 distance_bits, uvec4 node) {
    vec4 gap = uintBitsToFloat(distance_bits);
#ifdef METRIC_EUCLIDEAN
    gap = vec4(tx_sqrt(gap.x), tx_sqrt(gap.y), tx_sqrt(gap.z), tx_sqrt(gap.w));
#endif
    write0(texel, ivec4(node));
    write1(texel, gap);
}
