// One round of a selection, which finds the key of a given rank three bits at a time. The key is known to be at least
// `low`. This counts the keys below each of seven steps from there, and gives how many of those steps it lies beyond.
struct State {
    ivec4 first;
    ivec3 last;
    int rank;
};

// Keys order as their numbers do. NaN comes last, with room above it for the steps.
uint key_of(float x) {
    uint bits = floatBitsToUint(x), size = bits & 0x7fffffffu;
    return size > 0x7f800000u ? 0xfffffff0u : bits == size ? 0x80000000u + size : 0x80000000u - size;
}

State lift(float x, uint low, int shift, int rank) {
    uvec4 key = uvec4(key_of(x));
    return State(ivec4(lessThan(key, low + (uvec4(1, 2, 3, 4) << shift))),
                 ivec3(lessThan(key.xyz, low + (uvec3(5, 6, 7) << shift))), rank);
}

State combine(State a, State b) { return State(a.first + b.first, a.last + b.last, a.rank); }

uint finish(State s) {
    uvec4 passed = uvec4(lessThanEqual(s.first, ivec4(s.rank))) + uvec4(lessThanEqual(s.last, ivec3(s.rank)), 0);
    return passed.x + passed.y + passed.z + passed.w;
}
