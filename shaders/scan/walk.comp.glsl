// The second of a scan's two reads: each strip starts from the total of all before it. Rows are longer than 16, and
// may begin anywhere in a strip.
//   EARLIER  the one row continues from another page
#include "scan/strips.comp.glsl"

uniform uvec4 rows; // As an axis; x is the length.
uniform uint last_earlier;

State total;

// Takes a texel's items. The total starts again at lane `restart`, if there is such a lane.
void advance(uint texel, State items[4], uint restart) {
    for (int i = 0; i < 4; ++i) {
        State sum = combine(total, items[i]);
        total = restart == uint(i) ? items[i] : sum;
        put(i, total);
    }
    if (texel < output_texels) flush(texel);
}

void main() {
    uint strip = own_strip(), first = strip * strip_length, end = min(first + strip_length, size);
    uint row = first + rows.x - 1u;
    coordinate(row, rows);
    uint restart = row * rows.x;
    total = carries_at(strip - 1u, uvec2(0u));
#ifdef EARLIER
    if (strip == 0u) total = earlier_at(last_earlier, uvec2(0u)), restart = size;
#endif

    for (; first < end; first += 16u) {
        // Four fetches are in flight at once.
        uint texel = first / 4u, gap = restart - first;
        State a[4], b[4], c[4], d[4];
        items_lanes(texel, uvec2(0u), 0u, a);
        items_lanes(texel + 1u, uvec2(0u), 0u, b);
        items_lanes(texel + 2u, uvec2(0u), 0u, c);
        items_lanes(texel + 3u, uvec2(0u), 0u, d);
        advance(texel, a, gap);
        advance(texel + 1u, b, gap - 4u);
        advance(texel + 2u, c, gap - 8u);
        advance(texel + 3u, d, gap - 12u);
        if (gap < 16u) restart += rows.x;
    }
}
