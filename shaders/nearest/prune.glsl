// The survivors of a pruned search on the fragment back end, where an invocation has one sample. It gathers four that
// pass all the stages, and measures them from the least bound up. So neighbouring invocations do the same kind of work
// at the same time, although for different nodes.
#define SHARERS 1u
#include "nearest/survivors.glsl"

uvec4 own_sketch(uint t) { return fetch_sketch(t); }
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

// A bit for each of 64 octets that may have survivors. Neighbouring invocations look for them together, and not each
// when its last ones run out.
uvec2 octets_with_survivors(uint first, uint level, uint end) {
    uvec2 marks = uvec2(0u);
    for (uint i = 0u; i < 64u && 8u * (first + i) < end; ++i) {
        uint mark = least_in(fetch_octet(first + i)) < level ? 1u << i % 32u : 0u;
        marks |= i < 32u ? uvec2(mark, 0u) : uvec2(0u, mark);
    }
    return marks;
}

void kernel(uint texel) {
    uint row = min(texel, rows - 1u);
    take_row(row, 0u);
    uvec3 before = first_node > 0u ? uvec3(earlier4(row).yxz) : uvec3(UNMATCHED, depth);
    uvec2 match = before.xy;
    uint fetches = before.z, guess = first_node > 0u ? match.y : guess_of(least_level(0u));

    due = uvec4(guess);
    due_bounds = vec4(first_node > 0u ? NONE : -NONE, NONE, NONE, NONE);
    // The marks are for the 64 octets before `unseen`, and the first of them has had its nodes `taken`.
    uint unseen = first_node / 8u, taken = 0u;
    for (uvec2 marks = uvec2(0u);;) {
        float limit = limit_of(match);
        for (; due_bounds.x <= limit; limit = limit_of(match)) {
            match = better(match, measure(due.x, 0u));
            due.xyz = due.yzw, due_bounds = vec4(due_bounds.yzw, NONE);
        }
        due_bounds = vec4(NONE);
        uint level = level_over(limit), end = end_for(match);
        if (marks == uvec2(0u)) {
            if (8u * unseen >= end) break;
            marks = octets_with_survivors(unseen, level, end);
            unseen += 64u;
        }

        Survivor next = Survivor(0u, 0u, 0.0, NONE, vec2(0.0));
        for (bool going = false; going || (marks != uvec2(0u) && due_bounds.w == NONE); fetches += LAYERS * STEP) {
            if (!going) {
                uint octet = unseen - 64u + uint(marks.x != 0u ? findLSB(marks.x) : 32 + findLSB(marks.y));
                uvec4 words = allowed(octet, fetch_octet(octet));
                uint bits = 8u * octet < end ? survivors_in(octet, words, level, guess) & ~taken : 0u;
                uint node = 8u * octet + (uint(findLSB(bits)) & 7u);
                next = survivor_of(node, level_in(words, node));
                next.bound = bits != 0u ? next.bound : NONE;
                bool more = (bits & bits - 1u) != 0u;
                taken = more ? bits ^ bits - 1u : 0u;
                marks &= more ? marks : marks - uvec2(1u, marks.x == 0u);
                fetches += LAYERS;
            }
            if (!has_passed(next) && next.bound <= limit) take_step(next);
            going = !has_passed(next) && next.bound <= limit;
            bool passed = !going && next.bound <= limit;
            fetches += passed ? depth : 0u;
            if (passed && !trial) enqueue(next.node, next.bound);
        }
    }
    write_match(texel, match, fetches);
}
