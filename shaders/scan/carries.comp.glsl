// Scans what is known about each strip. The first part of a state counts what starts in the strip: rows, runs or
// chosen elements. A work group takes 2,048 strips, and there are no more groups than it has invocations.
//   TAILS   a second part is the total since the last of those starts
//   TOTALS  a first pass, which leaves only each group's total, in a texel of its own
layout(local_size_x = 512) in;

State follow(State a, State b) {
    State both = combine(a, b);
#ifdef TAILS
    both.part1 = b.part0.total > 0 ? b.part1 : both.part1;
#endif
    return both;
}

shared State running[512];

// Leaves the running totals of the invocations' states in shared memory, by Hillis and Steele's method.
void scan_group(State own) {
    uint thread = gl_LocalInvocationIndex;
    running[thread] = own;
    for (uint gap = 1u; gap < 512u; gap *= 2u) {
        barrier();
        if (thread >= gap) own = follow(running[thread - gap], own);
        barrier();
        running[thread] = own;
    }
    barrier();
}

void main() {
    uint thread = gl_LocalInvocationIndex, group = group_number(), texel = 512u * group + thread;
    State own[4];
    items_lanes(texel, uvec2(0u), 0u, own);
#ifndef TOTALS
    scan_group(groups_at(4u * thread, uvec2(0u)));
    if (thread == 0u && group > 0u) own[0] = follow(running[group - 1u], own[0]);
    barrier();
#endif
    for (int i = 1; i < 4; ++i) own[i] = follow(own[i - 1], own[i]);
    scan_group(own[3]);
#ifdef TOTALS
    put(0, running[511]);
    if (thread == 0u) flush(group);
#else
    for (int i = 0; i < 4; ++i) put(i, thread > 0u ? follow(running[thread - 1u], own[i]) : own[i]);
    if (texel < output_texels) flush(texel);
#endif
}
