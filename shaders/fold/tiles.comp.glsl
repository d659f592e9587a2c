// The compute back end's fold of a whole array, in one pass. The work groups take turns at tiles of 8 x 128 texels,
// which is how the texture lies in memory, and each joins its states in shared memory. Whichever group ends last then
// joins the groups' states, in the order of their numbers. So no group waits for another, and the result repeats.
layout(local_size_x = 2, local_size_y = 128) in;

uniform uint texels, tail; // Whole texels, and the elements after them.
uniform uint width_bits;   // The logarithm of the texture's width.
uniform uint tiles, groups;
uniform uint first_low, first_high;

// Between passes the count is 0.
layout(std430, binding = 1) coherent buffer Scratch {
    uint groups_done;
    State group_states[];
};

shared State states[256];
shared bool is_last;

uvec2 position(uint texel) { return uvec2(first_low + 4u * texel, first_high); }

// Leaves in states[0] the fold of the first `count` invocations' states.
void join(uint thread, State state, uint count) {
    states[thread] = state;
    for (uint gap = 128u; gap > 0u; gap >>= 1) {
        barrier();
        if (thread < gap && thread + gap < count) states[thread] = combine(states[thread], states[thread + gap]);
    }
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    State state = filled(0.0);
    // A group's first tile is full, unless it is the only tile.
    for (uint tile = group_number(); tile < tiles; tile += groups) {
        uint band = 8u * tile >> width_bits, left = 8u * tile - (band << width_bits);
        uint first = (128u * band + gl_LocalInvocationID.y << width_bits) + left + gl_LocalInvocationID.x;
        barrier(); // Memory is quicker if the invocations keep in step, and so ask for a whole tile together.
        // Four fetches are in flight at once.
        uvec4 texel = first + uvec4(0u, 2u, 4u, 6u);
        State next[4] = State[](items_texel(texel.x, position(texel.x)), items_texel(texel.y, position(texel.y)),
                                items_texel(texel.z, position(texel.z)), items_texel(texel.w, position(texel.w)));
        for (int i = 1; i < 4; ++i) next[0] = texel[i] < texels ? combine(next[0], next[i]) : next[0];
        state = tile < groups ? next[0] : first < texels ? combine(state, next[0]) : state;
    }
    if (tail > 0u && thread == 0u && group_number() == 0u) {
        State next[4];
        items_lanes(texels, position(texels), 1u, next);
        for (int i = 0; i < 3; ++i)
            if (uint(i) < tail) state = combine(state, next[i]);
    }
    join(thread, state, texels / 8u * 2u + min(texels % 8u, 2u));

    if (groups > 1u) {
        if (thread == 0u) {
            group_states[group_number()] = states[0];
            memoryBarrierBuffer();
            is_last = atomicAdd(groups_done, 1u) == groups - 1u;
        }
        barrier();
        if (!is_last) return;
        if (thread == 0u) groups_done = 0u;
        State next[3]; // These too are in flight at once.
        for (uint i = 0u; i < 3u; ++i) next[i] = group_states[min(thread + 256u * i, groups - 1u)];
        state = next[0];
        for (uint i = 1u; i < 3u; ++i) state = thread + 256u * i < groups ? combine(state, next[i]) : state;
        join(thread, state, groups);
    }
    if (thread == 0u) {
        put(0, states[0]);
        flush(0u);
    }
}
