// A later pass of a large fold along an axis. So few states are left that the time goes in waiting for fetches, so a
// team of invocations shares each result and joins its states in shared memory. As in runs.glsl, the input is seen as
// (outer, units, inner) and the output as (outer, parts, inner). With PIECES, the input is what rows.glsl left.
layout(local_size_x = 256) in;

uniform uvec4 inner, parts; // As axes; x is the length.
uniform uint team_bits;     // A team has 2^team_bits members, and at most 64, so that a group fills a texel.
#ifdef PIECES
uniform uint row_length, segment_bits;
#else
uniform uint units;
#endif

shared State states[256];

void main() {
    uint thread = gl_LocalInvocationIndex, teams = 256u >> team_bits, member = thread >> (8u - team_bits);
    uint outer = group_number() * teams + (thread & (teams - 1u));
    uint column = coordinate(outer, inner), part = coordinate(outer, parts);
#ifdef PIECES
    // A row has the first state of each segment, except where it starts within one.
    uint start = outer * row_length >> 2, first = start >> segment_bits;
    uint units = (start + (row_length >> 2) - 1u >> segment_bits) - first + 1u;
    uint origin = 2u * first, stride = 2u, late = uint(start != first << segment_bits);
#else
    uint origin = outer * units * inner.x + column, stride = inner.x, late = 0u;
#endif

    uint own = part + member * parts.x, step = parts.x << team_bits;
    State state = filled(0.0);
    for (uint j = own; j < units; j += 4u * step) {
        // Four fetches are in flight at once.
        uvec4 unit = j + uvec4(0u, 1u, 2u, 3u) * step, index = origin + unit * stride;
        State next[4] = State[](items_at(index.x + (j == 0u ? late : 0u), uvec2(0u)), items_at(index.y, uvec2(0u)),
                                items_at(index.z, uvec2(0u)), items_at(index.w, uvec2(0u)));
        for (int i = 1; i < 4; ++i) next[0] = unit[i] < units ? combine(next[0], next[i]) : next[0];
        state = j == own ? next[0] : combine(state, next[0]);
    }

    states[thread] = state;
    for (uint gap = 1u << team_bits >> 1; gap > 0u; gap >>= 1) {
        barrier();
        if (member < gap && own + gap * parts.x < units)
            states[thread] = combine(states[thread], states[thread + gap * teams]);
    }
    barrier();
    uint texel = group_number() * teams / 4u + thread;
    if (4u * thread < teams && texel < output_texels) {
        for (int i = 0; i < 4; ++i) put(i, states[4u * thread + uint(i)]);
        flush(texel);
    }
}
