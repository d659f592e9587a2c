// The compute back end's fold of a whole array. The work groups take turns at tiles of 16 x 64 texels, which is how the
// texture lies in memory, and then do in shared memory what takes the fragment back end further passes.
layout(local_size_x = 4, local_size_y = 64) in;

uniform uint texels, tail; // Whole texels, and the elements after them.
uniform uint width_bits;   // The logarithm of the texture's width.
uniform uint tiles, groups;
uniform uint slots; // The states that a group leaves: 4 fill a texel, and 1 is the answer.
uniform uint first_low, first_high;

shared State states[256];
shared bool filled_in[256];

uvec2 position(uint texel) { return uvec2(first_low + 4u * texel, first_high); }

void main() {
    uint thread = gl_LocalInvocationIndex;
    State state = filled(0.0);
    bool started = false;
    for (uint tile = group_number(); tile < tiles; tile += groups) {
        uint band = 16u * tile >> width_bits, left = 16u * tile - (band << width_bits);
        uint first = (64u * band + gl_LocalInvocationID.y << width_bits) + left + gl_LocalInvocationID.x;
        // Four fetches are in flight at once.
        uvec4 texel = first + uvec4(0u, 4u, 8u, 12u);
        State next[4] = State[](items_texel(texel.x, position(texel.x)), items_texel(texel.y, position(texel.y)),
                                items_texel(texel.z, position(texel.z)), items_texel(texel.w, position(texel.w)));
        for (int i = 1; i < 4; ++i) next[0] = texel[i] < texels ? combine(next[0], next[i]) : next[0];
        state = texel.x >= texels ? state : started ? combine(state, next[0]) : next[0];
        started = started || texel.x < texels;
    }
    if (tail > 0u && thread == 0u && group_number() == 0u) {
        State next[4];
        items_lanes(texels, position(texels), 1u, next);
        for (int i = 0; i < 3; ++i)
            if (uint(i) < tail) state = combine(state, next[i]);
    }

    states[thread] = state;
    filled_in[thread] = started;
    for (uint gap = 128u; gap >= slots; gap >>= 1) {
        barrier();
        if (thread < gap && filled_in[thread + gap]) states[thread] = combine(states[thread], states[thread + gap]);
    }
    barrier();
    if (thread == 0u) {
        for (int i = 0; i < 4; ++i) put(i, states[min(uint(i), slots - 1u)]);
        flush(group_number());
    }
}
