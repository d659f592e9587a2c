// A work group sorts a tile of 16 elements a thread by a digit of 4 bits. Each thread counts its digits in counters of
// its own. A running total over the counters, digit by digit and thread by thread, turns each count into the place of
// the first such element, and counting once more then hands out the places in order.
#include "sort/radix_load.glsl"

layout(local_size_x = THREADS) in;

const uint GROUP = uint(THREADS), PARTS = GROUP / 16u;

// In turn the counters, and the elements on the way to their places. Threads that read 16 words apart would all wait
// for the same two banks of shared memory, so in both uses some words are left out.
shared uint tile[17u * GROUP];
shared uint sums[17u * PARTS], part_starts[PARTS];

uint origins[16], places[16];

// The sum of what the earlier threads pass.
uint sum_before(uint x) {
    uint thread = gl_LocalInvocationIndex, mine = thread + thread / 16u, sum = 0u;
    sums[mine] = x;
    barrier();
    if (thread < PARTS) {
        uint part[16];
        for (uint i = 0u; i < 16u; ++i) part[i] = sums[17u * thread + i];
        for (uint i = 0u; i < 16u; ++i) sums[17u * thread + i] = sum, sum += part[i];
        sums[17u * thread + 16u] = sum;
    }
    barrier();
    if (thread < PARTS) {
        sum = 0u;
        for (uint i = 0u; i < PARTS; ++i) sum += i < thread ? sums[17u * i + 16u] : 0u;
        part_starts[thread] = sum;
    }
    barrier();
    return sums[mine] + part_starts[thread / 16u];
}

// Finds `places` for the digit at `shift`. The `team` threads from `leader` on sort among themselves.
void rank(uint shift, uint leader, uint team) {
    uint thread = gl_LocalInvocationIndex, counters = 16u * leader + thread;
    for (uint digit = 0u; digit < 17u; ++digit) tile[counters + digit * team] = 0u;
    // No other thread has these counters, but atomic additions need not wait for one another.
    for (int i = 0; i < 16; ++i) {
        places[i] = counters + digit_of(own[i], shift, 15u) * team;
        atomicAdd(tile[places[i]], 1u);
    }
    barrier();

    uint counts[17], sum = 0u;
    for (uint i = 0u; i < 17u; ++i) counts[i] = tile[17u * thread + i], sum += counts[i];
    sum = sum_before(sum);
    for (uint i = 0u; i < 17u; ++i) tile[17u * thread + i] = sum, sum += counts[i];
    barrier();

    for (int i = 0; i < 16; ++i) places[i] = atomicAdd(tile[places[i]], 1u);
    barrier();
}

// Sends words to their places, and takes back 16 neighbours, or with `spread` one from each 16th of the tile.
void exchange(inout uint words[16], bool spread) {
    for (int i = 0; i < 16; ++i) tile[places[i] + places[i] / 32u] = words[i];
    barrier();
    uint first = (spread ? 1u : 16u) * gl_LocalInvocationIndex, apart = spread ? GROUP + GROUP / 32u : 1u;
    for (uint i = 0u; i < 16u; ++i) words[i] = tile[first + first / 32u + i * apart];
    barrier();
}

void move(bool spread) {
    exchange(own, spread);
#ifdef ORIGINS
    exchange(origins, spread);
#endif
}
