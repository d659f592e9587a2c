// The first of three passes for each byte of a long row's codes: a work group counts the 256 digits in its tile,
// fillers included. Integer additions give the same counts in any order.
#include "sort/radix_load.glsl"

layout(local_size_x = THREADS) in;

uniform uint shift;
uniform uint tiles; // Of one row.

shared uint counts[256];

void main() {
    uint thread = gl_LocalInvocationIndex;
    load(group_number() / tiles, 16u * (group_number() % tiles * uint(THREADS) + thread));
    counts[thread & 255u] = 0u;
    barrier();
    for (int i = 0; i < 16; ++i) atomicAdd(counts[digit_of(own[i], shift, 255u)], 1u);
    barrier();
    uvec4 at = consecutive(4u * thread);
    if (thread < 64u)
        write0(64u * group_number() + thread, uvec4(counts[at.x], counts[at.y], counts[at.z], counts[at.w]));
}
