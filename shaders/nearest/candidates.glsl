// Which nodes need a recheck. The screen's scores carry rounding errors with a known bound, so any node whose score is
// within twice that bound of the best is a candidate: it might be the true winner, and is measured directly.
#include "nearest/distance.glsl"

uniform uint chunk_nodes, chunks;
uniform bool excludes;

// A match is the key of a distance, and the node at that distance.
const uvec2 NO_MATCH = uvec2(FAR, 0xffffffffu);

uvec2 nearer(uvec2 a, uvec2 b) { return b.x < a.x || (b.x == a.x && b.y < a.y) ? b : a; }

uvec2 try_node(uvec2 match, uint row, uint node) {
    uint key = key_of(sums_to(row, node, 0u, 1u));
    if (excludes && float(node) == exclude(row)) return match;
    return key < FAR ? nearer(match, uvec2(key, node)) : match;
}

// What the screen found for a sample in a chunk.
#ifndef HALVES
uniform uint padded_rows; // The samples, rounded up to a multiple of 8.

uint slot_of(uint row, uint chunk) { return row + chunk * padded_rows; }
float best_in(uint row, uint chunk) { return outcomes4(slot_of(row, chunk)).x; }
float second_in(uint row, uint chunk) { return outcomes4(slot_of(row, chunk)).y; }
uint winner_in(uint row, uint chunk) { return uint(outcomes4(slot_of(row, chunk)).z); }
uint strands_in(uint row, uint chunk) { return uint(outcomes4(slot_of(row, chunk)).w); }
#else
// The fragment screen has arrays for each half of a band of samples, and packs the second best with the winner.
uniform uint band_bits;

bool is_upper(uint row) { return (row & 4u << band_bits) == 0u; }
uint slot_of(uint row, uint chunk) {
    return ((row >> band_bits + 3u) * chunks + chunk << band_bits + 2u) + (row & (4u << band_bits) - 1u);
}
float best_in(uint row, uint chunk) {
    uint slot = slot_of(row, chunk);
    return is_upper(row) ? upper_best(slot) : lower_best(slot);
}
int rest_in(uint row, uint chunk) {
    uint slot = slot_of(row, chunk);
    return is_upper(row) ? upper_rest(slot) : lower_rest(slot);
}
float second_in(uint row, uint chunk) { return best_in(row, chunk) + intBitsToFloat(rest_in(row, chunk) & ~0xffff); }
uint winner_in(uint row, uint chunk) { return chunk * chunk_nodes + uint(rest_in(row, chunk) & 0xffff); }
#endif

const float UNIT = 5.97e-8; // The largest relative error of one rounding.

#ifdef DOT
// The terms of a score add up to at most this, for a sample at that distance from the centre.
float score_size(float radius) { return reach(0u) + 2.0 * radius * sqrt(reach(0u)); }

// The error in the score of a node that is at most `apart` from the sample. Each feature adds one rounding of the sum
// so far, which is |w|^2 of the features to come, plus |x - w|^2 - |x|^2 of those that have been.
float score_error(float radius, float apart) {
#ifdef GAPS
    float node = sqrt(reach(0u)); // It may be far away in the features that the sample lacks.
#else
    float node = min(sqrt(reach(0u)), radius + apart);
#endif
    float terms = node * (node + 2.0 * radius), so_far = min(max(node * node + apart * apart, radius * radius), terms);
    return UNIT * (1.01 * float(4u * depth) * so_far + 12.0 * terms);
}
#endif

// The worst score that a candidate can have, given the least score and its node's distance. It is infinite if the
// screen is of no use, as for missing values that it was not told of, or for nodes that are not all finite.
float candidate_limit(float least, float measured) {
    // The search may miss the least distance by 1e-5 of it. What the direct distances do not need of that lets many
    // near ties pass; but likely ties are always measured, so that the lowest index wins them.
#ifdef METRIC_COSINE
    float tolerance = 1e-5, squared = 2.0 * measured;
#else
    float tolerance = 2e-5, squared = measured;
#endif
    tolerance = max(tolerance - float(76u + depth / 16u) * UNIT, 0.0);
#if defined(DOT)
    // A score is the squared distance less the squared radius, so the radius needs no second look at the sample.
    float apart = 1.0001 * sqrt(squared);
#ifdef METRIC_COSINE
    apart += 16.0 * UNIT;
#endif
    float farthest = apart + sqrt(reach(0u));
    float rough = score_error(farthest, farthest + sqrt(reach(0u)));
    float radius = sqrt(max(apart * apart - least + rough, 0.0));
    // The leader of the screen may be another node of its group than the one that was measured.
    float error = score_error(radius, sqrt(apart * apart + 2.0 * rough));
    float window = max(2.0 * error - tolerance * max(squared - 2.0 * error, 0.0), 16.0 * UNIT * score_size(radius));
#ifdef METRIC_COSINE
    window += 64.0 * UNIT * (sqrt(squared + 2.0 * error) + 8.0 * UNIT); // The unit vectors are rounded too.
#endif
    window = is_finite(rough) && is_finite(error) ? window + 1e-30 : infinity();
#elif defined(SQUARED_DISTANCE)
    float window = max(2.02 * float(4u * depth + 4u) * UNIT - tolerance, 16.0 * UNIT) * least + 1e-30;
#else
    float window = float(8u * depth + 4u) * UNIT * least;
#endif
    precise float limit = least + window;
    return is_finite(measured) && is_finite(reach(0u)) && is_finite(limit) ? limit : infinity();
}

// Whether more than one group of the chunk is a candidate, so that all of it must be searched.
bool crowded(uint row, uint chunk, float limit) { return is_infinite(limit) || second_in(row, chunk) <= limit; }

// The candidates of a chunk, as (first, end).
uvec2 candidates(uint row, uint chunk, float limit) {
    if (crowded(row, chunk, limit)) return uvec2(chunk * chunk_nodes, min((chunk + 1u) * chunk_nodes, columns));
    if (best_in(row, chunk) > limit) return uvec2(0u);
    uint node = winner_in(row, chunk);
    return uvec2(node, min(node + GROUP, columns));
}

// The least score of a sample and the next, and the nodes that made the least, as (first, end).
struct Lead {
    float least, next;
    uvec2 span;
};

Lead lead_of(uint row) {
    Lead lead = Lead(infinity(), infinity(), uvec2(0u));
    uint leader = 0u;
    for (uint chunk = 0u; chunk < chunks; ++chunk) {
        float score = best_in(row, chunk);
        score = is_finite(score) ? score : infinity();
        leader = score < lead.least ? chunk : leader;
        lead.next = min(lead.next, max(lead.least, score));
        lead.least = min(lead.least, score);
    }
    lead.next = min(lead.next, second_in(row, leader));
    uint node = winner_in(row, leader);
    lead.span = is_finite(lead.least) ? uvec2(node, min(node + GROUP, columns)) : uvec2(0u);
    return lead;
}

uvec2 measure(uint row, uvec2 span) {
    uvec2 match = NO_MATCH;
    for (uint node = span.x; node < span.y; ++node) match = try_node(match, row, node);
    return match;
}

// Given the match among the leading nodes, searches a sample's candidates if it has others. With `skip_crowds` it
// leaves out crowded chunks, which all lie in the range `skipped` of nodes.
uvec2 search(uint row, Lead lead, uvec2 match, bool skip_crowds, out float limit, out uvec2 skipped) {
    limit = candidate_limit(lead.least, sum_of(match.x));
    skipped = uvec2(columns, 0u);
    bool alone = is_finite(limit) && lead.next > limit;
    // All are measured afresh and alike, so that equal nodes tie. One loop serves all the chunks, so that neighbouring
    // invocations measure their distances at the same time although their candidates are in different chunks.
    match = alone ? match : NO_MATCH;
    uvec2 span = uvec2(0u);
    for (uint chunk = alone ? chunks : 0u;; ++span.x) {
        for (; span.x >= span.y && chunk < chunks; ++chunk) {
            bool skip = skip_crowds && crowded(row, chunk, limit);
            span = candidates(row, chunk, limit);
            skipped = skip ? uvec2(min(skipped.x, span.x), span.y) : skipped;
            span = skip ? uvec2(0u) : span;
        }
        if (span.x >= span.y) break;
        match = try_node(match, row, span.x);
    }
    return match;
}

void write_matches(uint texel, uvec4 key, uvec4 node) {
    write0(texel, ivec4(node));
    write1(texel, vec4(distance_of(key.x), distance_of(key.y), distance_of(key.z), distance_of(key.w)));
}
