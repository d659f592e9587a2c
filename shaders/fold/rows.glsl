// The first pass of a large fold along rows. A texture is quick to read only where neighbouring invocations read texels
// above one another, and those lie anywhere in their rows. So the array is cut into equal segments that follow the
// texture and ignore the rows. A segment is no longer than a row, so it leaves two states: one for its piece of the row
// that it starts in, and one for its piece of the next. teams.comp.glsl joins each row's pieces.
//
// A row is read in fours, counted from its own start, so equal rows are rounded alike. A four belongs to the texel that
// it starts in. With SHIFTED, rows are not whole texels, and a four may end in the next one.

uniform uvec4 row;     // As an axis; x is the length.
uniform uint segment;  // In texels, and a multiple of 4.
uniform uint segments; // The 2 that fill a texel. With a constant, the loop over them would be compiled twice.

// The four elements from `first` on.
Values four_at(uint first) { return shifted(items_values(first >> 2), items_values((first >> 2) + 1u), first); }

void fold_segment(uint first, int lane) {
    uint number = 4u * first + 3u, four = coordinate(number, row) >> 2;
    uint start = number * row.x, end = start + row.x;
    uint left = (row.x >> 2) - four; // The whole fours that this row still has.
    uint turn = (end >> 2) - first;  // The step at which the next row starts.

    State state = filled(0.0), own = state;
#ifdef SHIFTED
    // This stays out of the array: Mesa 22.3 loses a copy from its end to its start if the loop is not unrolled.
    Values earlier = items_values(first);
    const uint ahead = 1u;
#else
    const uint ahead = 0u;
#endif
    for (uint done = 0u; done < segment; done += 4u) {
        // Four fetches are in flight at once.
        Values texels[4];
        for (uint i = 0u; i < 4u; ++i) texels[i] = items_values(first + done + ahead + i);
        for (uint i = 0u; i < 4u; ++i) {
            uint j = done + i;
#ifdef SHIFTED
            Values values = shifted(earlier, texels[i], j < turn ? start : end);
            earlier = texels[i];
#else
            Values values = texels[i];
#endif
            State next = items_four(values, uvec2(4u * (j < turn ? four + j : j - turn), 0u), 1u);
            State joined = combine(state, next);
            state = j == 0u || j == turn ? next : joined;
            own = j < left ? state : own;
        }
    }

#ifdef SHIFTED
    // The last one to three elements of a row go with its last four.
    if (left > 0u && left <= segment) {
        uint whole = row.x & ~3u;
        Values last = four_at(start + whole);
        for (int i = 0; i < 3; ++i)
            if (whole + uint(i) < row.x) own = combine(own, items_one(last, i, uvec2(whole + uint(i), 0u)));
    }
#endif
    put(lane, own);
    put(lane + 1, state);
}

void kernel(uint texel) {
    for (uint i = 0u; i < segments; ++i) fold_segment((2u * texel + i) * segment, int(2u * i));
    flush(texel);
}
