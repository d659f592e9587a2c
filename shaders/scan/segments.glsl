// Folds segments of rows, in order, and in bounded time however long they are. An item of level L is the total of 16^L
// rows. A segment is a few items at its start, whole blocks of 16 in its middle, and a few items at its end; the pass
// for the level above has already folded the middle.
//   COLUMNS  the four outputs of a texel belong to one segment
//   MIDDLES  there is a level above
//   EARLIER  segments continue from rows in other pages

uniform uint width, segments, level;
uniform uint first_row, row_count;

#ifdef COLUMNS
#define LANES 4
#define READ(name, index, into) name##_lanes((index) >> 2, uvec2(0u), 0u, into)
#else
#define LANES 1
#define READ(name, index, into) into[0] = name##_at(index, uvec2(0u))
#endif

State totals[4];
bool started;

void append(State next[4]) {
    for (int i = 0; i < LANES; ++i) totals[i] = started ? combine(totals[i], next[i]) : next[i];
    started = true;
}

void fold_segment(uint slot) {
    uint segment = min(slot / width, segments - 1u), column = slot % width;
    ivec2 rows = ivec2(offsets(segment), offsets(segment + 1u)) - int(first_row);
    uvec2 inside = uvec2(clamp(rows, 0, int(row_count)));
    uint first = (inside.x + (1u << 4u * level) - 1u) >> 4u * level, end = inside.y >> 4u * level;

    State next[4];
    for (int i = 0; i < 4; ++i) totals[i] = next[i] = filled(0.0);
    started = false;
#ifdef EARLIER
    READ(earlier, slot, next);
    if (rows.x < min(rows.y, 0)) append(next);
#endif
#ifndef MIDDLES
    // The caller's estimate of the longest segment was far too low: give NaN, before a driver's loop limit gives worse.
    if (end > first + 8000u) {
        for (int i = 0; i < 4; ++i) totals[i] = filled(not_a_number());
        return;
    }
#endif
    for (uint item = first; item < end; ++item) {
#ifdef MIDDLES
        if ((item & 15u) == 0u && item + 16u <= end) {
            READ(middles, slot, next);
            item = (end & ~15u) - 1u;
        } else
#endif
            READ(items, item * width + column, next);
        append(next);
    }
}

void kernel(uint texel) {
    for (int lane = 0; lane < 4; lane += LANES) {
        fold_segment(4u * texel + uint(lane));
        for (int i = 0; i < LANES; ++i) put(lane + i, totals[i]);
    }
    flush(texel);
}
