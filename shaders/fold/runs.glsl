// One pass of the ping-pong reduction. The input is seen as (outer, units, inner) and the output as (outer, parts,
// inner): each output element combines a short run of units. Passes repeat until one part is left.
//
// A unit is as much as one fetch can usefully bring:
//   ROWS     a texel whose four elements all go to the same result;
//   COLUMNS  a texel whose four elements go to the four results of this invocation;
//   or else a single element.

uniform uint units;
uniform uvec4 inner, parts;             // As axes; x is the length.
uniform uint run, part_step, unit_step; // Part p takes the units p * part_step + j * unit_step, for j below run.
uniform uint tail;                      // With ROWS, the elements after the last whole texel.
uniform uint first_low, first_high;     // The position of this page along the whole axis.

uvec2 position(uint element) { return uvec2(first_low + element, first_high); }

void kernel(uint texel) {
#if defined(COLUMNS) && !defined(FOUR_AT_ONCE)
    uint outer = 4u * texel, column = coordinate(outer, inner);
#elif defined(ROWS)
    uvec4 outer = consecutive(4u * texel), column = uvec4(0u);
#else
    uvec4 outer = consecutive(4u * texel), column = coordinate(outer, inner);
#endif
    uvec4 part = uvec4(coordinate(outer, parts)), origin = uvec4(outer * units * inner.x + column);
    State states[4], next[4];
    for (int i = 0; i < 4; ++i) states[i] = filled(0.0);

#if defined(MANY_PAGES) && !defined(COLUMNS)
    // The fetches of all four results would not fit the registers, so the results take turns.
    for (uint turn = 0u; turn < 4u * run; ++turn) {
        uint i = turn & 3u, unit = part[i] * part_step + (turn >> 2) * unit_step, index = origin[i] + unit * inner.x;
#ifdef ROWS
        State own = items_texel(index, position(4u * unit));
#else
        State own = items_at(index, position(unit));
#endif
        if (turn >= 4u) own = combine(states[i], own);
        if (turn < 4u || unit < units) states[i] = own;
    }
#else
    uint j = 0u;
#ifdef FOUR_AT_ONCE
    // With COLUMNS: four fetches are in flight together, and each column's four values take the reducer's shortcut.
    // Rows need not be whole texels if the parts together are: the last lanes of a texel then belong to the next part.
    for (; j + 4u <= run && part.w * part_step + (j + 3u) * unit_step < units; j += 4u) {
        uvec4 unit = part * part_step + j * unit_step;
        uvec4 texels = (origin.x + (unit.x + consecutive(0u) * unit_step) * inner.x) >> 2;
        Values rows[4] =
            Values[](items_values(texels.x), items_values(texels.y), items_values(texels.z), items_values(texels.w));
        for (int i = 0; i < 4; ++i) {
            next[i] = items_four(lane_of(rows, i), position(unit[i]), unit_step);
            if (j > 0u) next[i] = combine(states[i], next[i]);
            states[i] = next[i];
        }
    }
#endif
    for (; j < run; ++j) {
        uvec4 unit = part * part_step + j * unit_step;
        uvec4 index = origin + unit * inner.x;
#if defined(FOUR_AT_ONCE)
        Values row = items_values(index.x >> 2);
        for (int i = 0; i < 4; ++i) next[i] = items_one(row, i, position(unit[i]));
#elif defined(COLUMNS)
        items_lanes(index.x >> 2, position(unit.x), 0u, next);
#elif defined(ROWS)
        next[0] = items_texel(index.x, position(4u * unit.x));
        next[1] = items_texel(index.y, position(4u * unit.y));
        next[2] = items_texel(index.z, position(4u * unit.z));
        next[3] = items_texel(index.w, position(4u * unit.w));
#else
        next[0] = items_at(index.x, position(unit.x));
        next[1] = items_at(index.y, position(unit.y));
        next[2] = items_at(index.z, position(unit.z));
        next[3] = items_at(index.w, position(unit.w));
#endif
        // A run starts from its first unit rather than from an identity, and units past the end are left out.
        for (int i = 0; i < 4; ++i) {
            if (j == 0u) {
                states[i] = next[i];
            } else if (unit[i] < units) {
                states[i] = combine(states[i], next[i]);
            }
        }
    }
#endif

#ifdef ROWS
    if (texel == 0u && tail > 0u) {
        items_lanes(units, position(4u * units), 1u, next);
        for (int i = 0; i < 3; ++i)
            if (uint(i) < tail) states[0] = combine(states[0], next[i]);
    }
#endif
    for (int i = 0; i < 4; ++i) put(i, states[i]);
    flush(texel);
}
