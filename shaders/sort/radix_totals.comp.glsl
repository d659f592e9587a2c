// The second pass for each byte: each digit's running total over the tiles of a row. A team of threads takes the four
// digits of a texel, and each of its threads a run of tiles.
layout(local_size_x = 512) in;

uniform uint rows, tiles;
uniform uint team; // A power of two.

shared uvec4 sums[512];

uint top, end; // The team's texel in its row's first tile, and the end of this thread's run.

// Four fetches are in flight at once.
uvec4[4] four_counts(uint tile) {
    uvec4 four[4];
    for (uint i = 0u; i < 4u; ++i) four[i] = counts4(top + 64u * (tile + i)) * uint(tile + i < end);
    return four;
}

void main() {
    uint thread = gl_LocalInvocationIndex, number = (512u * group_number() + thread) / team, member = thread % team;
    uint each = (tiles + team - 1u) / team, first = member * each;
    top = number / 64u * 64u * tiles + number % 64u;
    end = number < 64u * rows ? min(first + each, tiles) : 0u;

    uvec4 own = uvec4(0u);
    for (uint tile = first; tile < end; tile += 4u) {
        uvec4 four[4] = four_counts(tile);
        own += four[0] + four[1] + four[2] + four[3];
    }

    uvec4 total = own;
    for (uint gap = 1u; gap < team; gap *= 2u) {
        sums[thread] = total;
        barrier();
        if (member >= gap) total += sums[thread - gap];
        barrier();
    }

    total -= own;
    for (uint tile = first; tile < end; tile += 4u) {
        uvec4 four[4] = four_counts(tile);
        for (uint i = 0u; i < 4u; ++i)
            if (tile + i < end) write0(top + 64u * (tile + i), total += four[i]);
    }
}
