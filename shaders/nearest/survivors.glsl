// The rest of a pruned search, for one sample. The node with the least first bound is measured directly. Only the nodes
// whose bounds are within that distance survive; each goes through further stages, and is measured if it passes them
// all. So the result is that of measuring every node, whatever the axes. SHARERS invocations share the sample.
#define METRIC_EUCLIDEAN // The keys are those of squared distances, for the cosine too.
#ifdef HELD
#define AT_ONCE HELD
#else
#define AT_ONCE 7u
#endif
#include "nearest/distance.glsl"
#include "nearest/sketches.glsl"

uniform uint first_row, octets;    // `octets` is the texels that each sample's bounds take.
uniform uint first_node, end_node; // To keep loops short, a pass may take only some nodes, and go on from `earlier`.
uniform uint unit_bits;            // What the points were multiplied by.
uniform uint node_pitch;           // The texels from one node to the next.
uniform uint row_shift, sketch_shift, bound_shift, node_shift;
uniform bool excludes;
uniform bool trial; // Whether only to count the texels of nodes that the search would fetch.

// A match is the key of a distance, and the node at that distance.
const uvec2 UNMATCHED = uvec2(FAR, 0xffffffffu);

uvec2 better(uvec2 a, uvec2 b) { return b.x < a.x || (b.x == a.x && b.y < a.y) ? b : a; }

uint own_row, barred;
float own_square;
vec2 own_lengths = vec2(0.0); // What the first stage leaves out of each layer.
vec2 own_scales;              // For the cosine, the two factors that make the sample a unit vector.

// The texels of the sample that this invocation has in flight. If they are all it has, so many are HELD throughout.
vec4 held[AT_ONCE];

void hold(uint first) {
    for (uint i = 0u; i < AT_ONCE; ++i) {
        held[i] = samples4(own_row * depth + min(first + i * SHARERS, depth - 1u));
#ifdef COSINE
        held[i] = times(times(held[i], own_scales.x), own_scales.y);
#endif
#ifdef HELD
        if (first + i * SHARERS >= depth) held[i] = vec4(0.0); // As the nodes' padding is.
#endif
    }
}

uvec4 fetch_sketch(uint t) { return sketches4(sketch_place(own_row, t, row_shift)); }

void take_row(uint row, uint part) {
    own_row = first_row + row;
    own_square = lowered(squares(own_row));
    for (uint i = 0u; i < LAYERS; ++i) own_lengths[i] = uintBitsToFloat(fetch_sketch(i * layer_size() + STAGE - 1u).w);
    barred = excludes ? uint(exclude(own_row)) : UNMATCHED.y;
#ifdef COSINE
    own_scales = vec2(scales(2u * own_row), scales(2u * own_row + 1u));
#endif
#ifdef HELD
    hold(part);
#endif
}

// The sample's sketch from wherever the back end keeps it, and the sum of a number over the invocations that share it.
uvec4 own_sketch(uint t);
float shared_sum(float own);

uvec4 fetch_octet(uint octet) {
    return bounds4(in_strips((own_row - first_row) * octets + min(octet, octets - 1u), bound_shift));
}

// An octet has two levels in each word. This gives the nodes that may not win a level that no bound has.
const uint BARRED = 0xffffu;
uvec4 allowed(uint octet, uvec4 words) {
    if (8u * octet + 8u <= columns && barred / 8u != octet) return words;
    uvec4 node = 8u * octet + uvec4(0u, 2u, 4u, 6u);
    uvec4 even = uvec4(greaterThanEqual(node, uvec4(columns))) | uvec4(equal(node, uvec4(barred)));
    uvec4 odd = uvec4(greaterThanEqual(node + 1u, uvec4(columns))) | uvec4(equal(node + 1u, uvec4(barred)));
    return words | (even | odd << 16) * BARRED;
}

uint least_in(uvec4 words) {
    uvec4 four = min(words, words << 16);
    return min(min(four.x, four.y), min(four.z, four.w)) >> 16;
}

uint level_in(uvec4 words, uint node) {
    uvec2 pair = (node & 4u) != 0u ? words.zw : words.xy;
    return ((node & 2u) != 0u ? pair.y : pair.x) >> 16u * (node & 1u) & 0xffffu;
}

// A bit for each node that is under a level.
uint under(uvec4 words, uint level) {
    uvec4 bits = uvec4(lessThan(words & 0xffffu, uvec4(level))) * uvec4(1u, 4u, 16u, 64u) |
                 uvec4(lessThan(words >> 16, uvec4(level))) * uvec4(2u, 8u, 32u, 128u);
    return bits.x | bits.y | bits.z | bits.w;
}

// The least level among this invocation's octets, and the node that has it.
uvec2 least_level(uint first) {
    const uint SCAN = 5u;
    uvec2 least = uvec2(BARRED + 1u, 0u);
    uvec4 leading = uvec4(0u);
    for (; 8u * first < columns; first += SCAN * SHARERS) {
        uvec4 words[SCAN];
        for (uint i = 0u; i < SCAN; ++i) words[i] = fetch_octet(first + i * SHARERS);
        for (uint i = 0u; i < SCAN; ++i) {
            uvec4 own = allowed(first + i * SHARERS, words[i]);
            uint level = least_in(own);
            if (level < least.x) least = uvec2(level, first + i * SHARERS), leading = own;
        }
    }
    return uvec2(least.x, 8u * least.y + uint(findLSB(under(leading, least.x + 1u))));
}

// The greatest bound that a node can have if it is as near as a match, whose distance is rounded, as unit vectors are.
float limit_of(uvec2 match) {
#ifdef COSINE
    if (own_scales.y == 0.0) return 2.0 * FAR_OUT; // All nodes are as far from a zero vector.
    float apart = distance_of(match.x) + 1e-6;
#else
    float apart = distance_of(match.x);
#endif
    apart = min(times(apart, uintBitsToFloat(unit_bits)), 1e12);
    return 1.00001 * apart * apart + 1e-9;
}

// One more than the greatest level that is within a limit.
uint level_over(float limit) {
    return uint(clamp((limit * level_scale(own_square) + LEVEL_OF_ZERO) * 65537.0 + 2.0, 0.0, float(BARRED)));
}

// Where the nodes that could beat a match end. At a distance of 0, as from a sample with no values, all after it lose.
uint end_for(uvec2 match) { return match.x == 0u ? min(match.y, end_node) : end_node; }

// A bit for each node of an allowed() octet that is under a level, but for the guess.
uint survivors_in(uint octet, uvec4 words, uint level, uint guess) {
    return under(words, level) & ~(guess / 8u == octet ? 1u << guess % 8u : 0u);
}

// A node on its way through the stages, of which the first takes two steps and each other one. Its `bound` so far is
// its `base`, less what the coordinates that are left out could take from that. A base that came from a level still
// lacks the `lengths` of the first stage, which are fetched together with the next.
struct Survivor {
    uint node, step;
    float base, bound;
    vec2 lengths;
};

// The first stage is known from the node's level, unless that was clamped.
Survivor survivor_of(uint node, uint level) {
    if (is_clamped(level)) return Survivor(node, 0u, own_square + lowered(node_squares(node)), FAR_OUT, vec2(0.0));
    Survivor s = Survivor(node, 2u, bound_at(level, own_square), bound_at(level, own_square), vec2(0.0));
    for (uint layer = 0u; layer < LAYERS; ++layer) {
        uint last = layer * layer_size() + STAGE - 1u;
        s.lengths[layer] = uintBitsToFloat(node_sketches4(sketch_place(node, last, sketch_shift)).w);
    }
    return s;
}

void take_step(inout Survivor s) {
    uint lift = s.step < 2u ? 0u : 0x10000u; // It brings the low halves up, where they are numbers.
    vec4 products = vec4(0.0);
    float lengths = 0.0;
    for (uint layer = 0u; layer < LAYERS; ++layer) {
        uint own = layer * layer_size() + s.step * STEP, start = sketch_place(s.node, own, sketch_shift);
        uvec4 w[STEP];
        for (uint t = 0u; t < STEP; ++t) w[t] = node_sketches4(start + in_strips(t, sketch_shift));
        for (uint t = 0u; t < STEP; ++t) {
            uvec4 x = own_sketch(own + t);
            vec4 high = uintBitsToFloat(x), sums = fma(high, uintBitsToFloat(w[t]), products);
            if (t == STEP - 1u) lengths += high.w * uintBitsToFloat(w[t].w), sums.w = products.w;
            products = fma(uintBitsToFloat(x * lift), uintBitsToFloat(w[t] * lift), sums);
        }
    }
    s.base += 2.0 * (1.0 - PACKING_ERROR) * dot(own_lengths, s.lengths);
    s.lengths = vec2(0.0);
    // The first step ends in a coordinate, and not in a length.
    s.base -= 2.0 * (dot(products, vec4(1.0)) + lengths * (s.step == 0u ? 1.0 : s.step == 1u ? PACKING_ERROR : 0.0));
    s.bound = s.step++ == 0u ? FAR_OUT : s.base - 2.0 * lengths;
}

bool has_passed(Survivor s) { return s.step > stages; }

// This invocation's part of the squares of the differences from a node, times a factor.
#ifdef HELD
// The time goes into instructions here. A node's strips lie side by side, so one place gives all the others.
float own_squares(uint node, float factor, uint part) {
    uint start = in_strips(node * node_pitch + part, node_shift);
    vec4 gaps[AT_ONCE];
    for (uint i = 0u; i < AT_ONCE; ++i) gaps[i] = nodes4(start + i * SHARERS / 8u);
    for (uint i = 0u; i < AT_ONCE; ++i) {
        precise vec4 gap = held[i] - gaps[i];
        gaps[i] = LAYERS > 1u ? mix(vec4(0.0), gap, known(held[i])) : gap;
    }
    if (factor != 1.0)
        for (uint i = 0u; i < AT_ONCE; ++i) gaps[i] = times(gaps[i], factor);
    precise vec4 sums = vec4(0.0);
    for (uint i = 0u; i < AT_ONCE; ++i) sums = fma(gaps[i], gaps[i], sums);
    precise float total = (sums.x + sums.y) + (sums.z + sums.w);
    return total;
}
#else
float own_squares(uint node, float factor, uint part) {
    vec2 total = vec2(0.0);
    for (uint first = part; first - part < depth; first += AT_ONCE * SHARERS) {
        hold(first);
        vec4 w[AT_ONCE];
        for (uint i = 0u; i < AT_ONCE; ++i)
            w[i] = nodes4(in_strips(node * node_pitch + min(first + i * SHARERS, depth - 1u), node_shift));
        precise vec4 recent = vec4(0.0);
        for (uint i = 0u; i < AT_ONCE; ++i) {
            precise vec4 gap = held[i] - w[i];
            if (LAYERS > 1u) gap = mix(vec4(0.0), gap, known(held[i]));
            gap = times(gap, first + i * SHARERS < depth ? factor : 0.0);
            recent = fma(gap, gap, recent);
        }
        vec2 sum = exact_sum(total.x, (recent.x + recent.y) + (recent.z + recent.w));
        total = vec2(sum.x, total.y + sum.y);
    }
    return total.x + total.y;
}
#endif

// Of the three sums that key_of() chooses from, a second is made only if the first is out of range.
uvec2 measure(uint node, uint part) {
#ifdef COSINE
    // Between unit vectors the squared distance is twice the cosine distance, which for a zero vector is 1.
    bool vanishes = own_scales.y == 0.0 || node_scales(2u * node + 1u) == 0.0;
    float sum = shared_sum(own_squares(node, 1.0, part));
    vec3 sums = vec3(vanishes ? 2.0 : sum, 0.0, 0.0);
#else
    vec3 sums = vec3(1.0);
    for (int power = 0;; power = is_finite(sums.x) ? MAGNIFIED : REDUCED) {
        float sum = shared_sum(own_squares(node, two_to(power), part));
        sums = vec3(power == 0 ? sum : sums.x, sum, sum);
        if (power != 0 || (is_finite(sum) && sum >= two_to(-80))) break;
    }
#endif
    uint key = key_of(sums);
    return key < FAR ? uvec2(key, node) : UNMATCHED;
}

// The node to measure first.
uint guess_of(uvec2 least) {
#ifdef COSINE
    if (own_scales.y == 0.0) return barred == 0u ? 1u : 0u;
#endif
    return least.y;
}

void write_match(uint row, uvec2 match, uint fetches) {
#ifdef COSINE
    float apart = 0.5 * sum_of(match.x);
#else
    float apart = distance_of(match.x);
#endif
    write0(row, ivec4(match.y, match.x, fetches, 0));
    write1(row, vec4(apart));
}
