// Puts the entries at the start of each strip end to end. Writing is quick only in whole tiles, so each texel of the
// output looks for its own entries. An invocation makes several texels of a row, and so bisects only for the first.
//   CARRIES  the entries are totals of runs, and a strip's first one lacks what its run has in the strips before
#include "scan/pairs.glsl"
#include "scan/search.glsl"

layout(local_size_x = 8, local_size_y = 16) in;

uniform uint strip_length;
uniform uint turns; // The texels that an invocation makes.

uint strip, first, end; // The strip in hand, and the entries that it has.

void enter(uint found) {
    strip = found;
    first = strip > 0u ? uint(running(strip - 1u)) : 0u;
    end = uint(running(strip));
}

// Moves on to the strip that has an entry, which is most often the next.
void move_to(uint entry) {
    first = end;
    end = uint(running(++strip));
    if (end <= entry) enter(gallop(entry, strip + 1u));
}

// The place of the texel that has the strip's entry of this number.
uint source(uint number) { return paired((strip * strip_length + number) / 4u); }

T first_entry(T stored) {
#ifdef CARRIES
    put(0, combine(carries_at(strip - 1u, uvec2(0u)), heads_at(4u * source(0u), uvec2(0u))));
    return strip > 0u && open(strip - 1u) ? pending0.x : stored;
#else
    return stored;
#endif
}

T4 gather(uint entry) {
    if (entry >= end) move_to(entry);
    uint number = entry - first, lane = number % 4u;
    T4 a = pieces4(source(number)), b = pieces4(source(number + 3u));
    T4 x = lane >= 2u ? (lane == 3u ? T4(a.w, b.xyz) : T4(a.zw, b.xy)) : (lane == 1u ? T4(a.yzw, b.x) : a);
    if (number == 0u) x.x = first_entry(x.x);
    while (end < min(entry + 4u, entries)) {
        move_to(end);
        b = pieces4(source(0u));
        b.x = first_entry(b.x);
        x = first % 4u == 1u ? T4(x.x, b.xyz) : first % 4u == 2u ? T4(x.xy, b.xy) : T4(x.xyz, b.x);
    }
    return x;
}

void main() {
    uint span = turns * gl_WorkGroupSize.x, across = max(output_width / span, 1u);
    uint column = group_number() % across * span + gl_LocalInvocationID.x;
    uint texel = (group_number() / across * gl_WorkGroupSize.y + gl_LocalInvocationID.y) * output_width + column;
    if (column >= output_width || texel >= output_texels) return;
    enter(bisect(4u * texel, 0u, 1u << findMSB(lists)));
    for (uint turn = 0u; turn < turns && texel < output_texels; ++turn, texel += gl_WorkGroupSize.x)
        write0(texel, gather(4u * texel));
}
