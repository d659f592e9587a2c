// The survivors of a pruned search on the fragment back end, where an invocation has one sample. It gathers four that
// pass all the stages, and measures them from the least bound up. So neighbouring invocations do the same kind of work
// at the same time, although for different nodes.
#define SHARERS 1u
#include "nearest/survivors.glsl"

vec4 own_sketch(uint t) { return fetch_sketch(t); }
float shared_sum(float own) { return own; }

// The nodes to measure, in the order of their bounds.
const float NONE = 1e30; // Beyond any limit.
uvec4 due;
vec4 due_bounds;

// Puts a node in the last place, which must be free, and lets it move up.
void enqueue(uint node, float bound) {
    due.w = node, due_bounds.w = bound;
    for (int i = 2; i >= 0; --i) {
        bool passes = bound < due_bounds[i];
        due[i + 1] = passes ? due[i] : due[i + 1], due_bounds[i + 1] = passes ? due_bounds[i] : due_bounds[i + 1];
        due[i] = passes ? node : due[i], due_bounds[i] = passes ? bound : due_bounds[i];
    }
}

void kernel(uint texel) {
    uint row = min(texel, rows - 1u);
    take_row(row, 0u);
    uvec3 before = first_node > 0u ? uvec3(earlier4(row).yxz) : uvec3(UNMATCHED, depth);
    uvec2 match = before.xy;
    uint fetches = before.z, guess = first_node > 0u ? match.y : guess_of(least_level(0u));

    due = uvec4(guess);
    due_bounds = vec4(first_node > 0u ? NONE : -NONE, NONE, NONE, NONE);
    uint octet = first_node / 8u, bits = 0u;
    for (bool ended = false;;) {
        float limit = limit_of(match);
        for (; due_bounds.x <= limit; limit = limit_of(match)) {
            match = better(match, measure(due.x, 0u));
            due.xyz = due.yzw, due_bounds = vec4(due_bounds.yzw, NONE);
        }
        if (ended) break;

        due_bounds = vec4(NONE);
        uint level = level_over(limit), end = end_for(match), node = 0u, stage = 0u;
        float node_square = 0.0;
        for (vec4 products; due_bounds.w == NONE; fetches += LAYERS * STAGE) {
            if (stage == 0u) {
                for (; bits == 0u && 8u * octet < end; octet += 4u) bits = survivors_of(octet, level, guess, end);
                ended = bits == 0u;
                if (ended) break;
                node = take_survivor(bits, octet - 4u);
                node_square = lowered(node_squares(node));
                products = vec4(0.0);
            }
            float bound = bound_after(stage, node, node_square, products);
            bool passed = bound <= limit && stage + 1u == stages;
            stage = bound <= limit && !passed ? stage + 1u : 0u;
            fetches += passed ? depth : 0u;
            if (passed && !trial) enqueue(node, bound);
        }
    }
    write_match(texel, match, fetches);
}
