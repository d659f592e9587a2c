// The screen for samples of few features, on the compute back end. Each thread keeps SAMPLES whole samples in its
// registers, of at most TEXELS texels each, and the nodes of a chunk pass by in shared memory, four at a time. So no
// thread needs another's scores, and nodes that cannot win any of the work group's samples can be left out.
layout(local_size_x = 128) in;

#include "nearest/scores.glsl"
#include "nearest/strands.glsl"
#include "nearest/visits.glsl"

// Compilers leave long loops rolled, and an array that such a loop indexes cannot stay in registers.
#define TEXEL(F, t)                                                                                                    \
    if (t < TEXELS) F(t % TEXELS);
#define TWO_TEXELS(F, t) TEXEL(F, t) TEXEL(F, (t + 1u))
#define EIGHT_TEXELS(F, t) TWO_TEXELS(F, t) TWO_TEXELS(F, (t + 2u)) TWO_TEXELS(F, (t + 4u)) TWO_TEXELS(F, (t + 6u))
#define EACH_TEXEL(F) EIGHT_TEXELS(F, 0u) EIGHT_TEXELS(F, 8u)

const uint LACKING = 0x7fffffffu; // Every missing value gets these bits, so that one comparison finds it.

uint cell, own_rows[SAMPLES], missing[SAMPLES];
float own_factors[SAMPLES], from_pivot[SAMPLES];
uvec4 own[SAMPLES][TEXELS];

void load_texel(uint t) {
    vec4 centre = centre4(t), pivot = pivots4(cell * depth + t);
    for (uint s = 0u; s < SAMPLES; ++s) {
        vec4 x = left4(own_rows[s] * depth + t) * own_factors[s], offset = t < depth ? x - pivot : vec4(0.0);
#ifdef GAPS
        bvec4 lacks = greaterThan(floatBitsToUint(x) & ~SIGN_BIT, uvec4(INFINITY_BITS));
        offset = mix(offset, vec4(0.0), lacks);
        missing[s] += t < depth ? uint(dot(vec4(lacks), vec4(1.0))) : 0u;
        own[s][t] = t < depth ? (floatBitsToUint(x) & ~(uvec4(lacks) << 31)) | uvec4(lacks) * LACKING : uvec4(LACKING);
#else
        own[s][t] = t < depth ? floatBitsToUint(x - centre) : uvec4(0u);
#endif
        from_pivot[s] += dot(offset, offset);
    }
}

// A slab has QUADS groups of four nodes, with a texel for each feature. While one is used, the next is on its way.
const uint QUADS = 8u, SLAB = 4u * QUADS * TEXELS, LOADS = (SLAB + 127u) / 128u;
shared vec4 slabs[2u * SLAB], biases[2u * QUADS];
vec4 in_flight[LOADS], bias_in_flight;

void fetch_slab(uint first) {
    for (uint i = 0u; i < LOADS; ++i) {
        uint k = gl_LocalInvocationIndex + 128u * i;
        in_flight[i] = right4(visit(first + k / (4u * TEXELS)) * 4u * depth + k % (4u * TEXELS));
    }
    if (gl_LocalInvocationIndex < QUADS) bias_in_flight = first_scores(4u * visit(first + gl_LocalInvocationIndex));
}

void store_slab(uint slab) {
    for (uint i = 0u; i < LOADS; ++i) {
        uint k = gl_LocalInvocationIndex + 128u * i;
        if (k < SLAB) slabs[slab * SLAB + k] = in_flight[i];
    }
    if (gl_LocalInvocationIndex < QUADS) biases[slab * QUADS + gl_LocalInvocationIndex] = bias_in_flight;
}

vec4 scores[SAMPLES];
uint quad; // Counted through both slabs.

void score_texel(uint t) {
    for (uint f = 0u; f < 4u; ++f) {
        vec4 w = slabs[4u * (quad * TEXELS + t) + f];
        for (uint s = 0u; s < SAMPLES; ++s) {
            vec4 x = vec4(uintBitsToFloat(own[s][t][f]));
#ifdef GAPS
            if (own[s][t][f] != LACKING) scores[s] = fma(x - w, x - w, scores[s]);
#else
            scores[s] = fma(x, w, scores[s]);
#endif
        }
    }
}

// As in screen.comp.glsl, nodes are ranked by their quads and by their places in them.
struct Ranking {
    float best, second;
    uint winner, strands;
    vec4 by_place;
};

void enter_quad(inout Ranking r, vec4 score, uint node) {
    float least = min(min(score.x, score.y), min(score.z, score.w));
    if (r.best > close_to(least)) r.strands = 0u;
    if (least <= close_to(r.best)) r.strands |= 1u << (node / 4u & 15u);
    r.winner = least < r.best ? node : r.winner;
    r.second = min(r.second, max(r.best, least));
    r.best = min(r.best, least);
    r.by_place = min(r.by_place, score);
}

vec4 outcome_of(Ranking r) {
    vec4 p = r.by_place;
    float runner_up = min(max(min(p.x, p.y), min(p.z, p.w)), min(max(p.x, p.y), max(p.z, p.w)));
    uint place = p.x == r.best ? 0u : p.y == r.best ? 1u : p.z == r.best ? 2u : 3u;
    if (GROUP == 4u) return vec4(r.best, r.second, r.winner, r.strands);
    return vec4(r.best, min(r.second, runner_up), r.winner + place, r.strands);
}

void main() {
    uint chunk = group_number() % chunks, top = group_number() / chunks * 128u * SAMPLES;
    cell = sorted ? uint(keys(top)) >> 8 : 0u;
    Ranking ranks[SAMPLES];
    for (uint s = 0u; s < SAMPLES; ++s) {
        uint place = min(top + 128u * s + gl_LocalInvocationIndex, rows - 1u);
        own_rows[s] = sorted ? uint(order(place)) : place;
        own_factors[s] = factor_of(own_rows[s]);
        from_pivot[s] = 0.0;
        missing[s] = 0u;
        ranks[s] = Ranking(infinity(), infinity(), 0u, 0u, vec4(infinity()));
    }
    EACH_TEXEL(load_texel)
    uvec2 most = uvec2(0u);
    for (uint s = 0u; s < SAMPLES; ++s) most = max(most, uvec2(magnitude(from_pivot[s]), missing[s]));
    list_visits(cell, chunk * chunk_nodes, min((chunk + 1u) * chunk_nodes, columns), most.x, most.y);

    find_margin();
    fetch_slab(0u);
    for (uint next = 0u, slab = 0u; next < visit_count; slab ^= 1u) {
        store_slab(slab);
        barrier();
        fetch_slab(next + QUADS);
        uint end = min(next + QUADS, visit_count);
        for (quad = slab * QUADS; next < end; ++next, ++quad) {
            uint node = 4u * visits[next];
            for (uint s = 0u; s < SAMPLES; ++s) scores[s] = biases[quad];
            EACH_TEXEL(score_texel)
            for (uint s = 0u; s < SAMPLES; ++s) enter_quad(ranks[s], scores[s], node);
        }
    }
    for (uint s = 0u; s < SAMPLES; ++s)
        if (top + 128u * s + gl_LocalInvocationIndex < rows)
            write0(chunk * padded_rows + own_rows[s], outcome_of(ranks[s]));
}
