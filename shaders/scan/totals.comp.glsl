// The first of a scan's two reads: the total of each strip since the last start of a row, and whether there is one.
//   RESTARTS  the texel of the output that says so
//   EARLIER   the one row continues from another page
#include "scan/strips.comp.glsl"

uniform uvec4 rows; // As an axis; x is the length.
uniform uint last_earlier;

SHARED(State, totals);
SHARED(int, restarts);

void main() {
    uint strip = own_strip(), first = strip * strip_length, end = min(first + strip_length, size);
    uint row = end - 1u, row_start = end - 1u - coordinate(row, rows), start = max(first, row_start);

    State lanes[4];
    items_lanes(start / 4u, uvec2(0u), 0u, lanes);
    State total = lanes[0];
    for (uint i = 1u; i < 4u; ++i) total = i <= start % 4u ? lanes[i] : combine(total, lanes[i]);
#ifdef EARLIER
    if (strip == 0u) total = combine(earlier_at(last_earlier, uvec2(0u)), total);
#endif
    for (uint t = start / 16u * 4u; 4u * t < end; t += 4u) {
        // Four fetches are in flight at once.
        State next[4] = State[](items_texel(t, uvec2(0u)), items_texel(t + 1u, uvec2(0u)),
                                items_texel(t + 2u, uvec2(0u)), items_texel(t + 3u, uvec2(0u)));
        for (uint i = 0u; i < 4u; ++i) {
            State sum = combine(total, next[i]);
            total = t + i > start / 4u ? sum : total;
        }
    }

    OWN(totals) = total;
    OWN(restarts) = int(row_start >= first);
    barrier();
    if (!leads(strip)) return;
    for (int i = 0; i < 4; ++i) put(i, SLOT(totals, i));
    RESTARTS = ivec4(FOUR(restarts));
    flush(strip / 4u);
}
