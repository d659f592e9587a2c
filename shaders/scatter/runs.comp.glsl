// The first half of reduce_by_key, and its only read of the keys and values. Each strip leaves at its own start the
// first key of each run that starts in it, and the total of its part of each run. It also says how many runs start in
// it, the last total, and whether that run is open: whether it goes on in the next strip.
#include "scan/strips.comp.glsl"

#define ENTRY V
#define ENTRY4 V4
#define WRITE write0
#define NAME(name) totals_##name
#paste "scan/queue.comp.glsl"

#define ENTRY T
#define ENTRY4 T4
#define WRITE write1
#define NAME(name) firsts_##name
#paste "scan/queue.comp.glsl"

State total;
T previous;

V finished_total() {
    put(0, total);
    return pending0.x;
}

// Takes the first `left` elements of a texel, or all four. `fresh` says that it is the strip's first.
void advance(T4 keys, State items[4], int left, bool fresh) {
    for (int i = 0; i < 4; ++i) {
        bool inside = i < left, leading = fresh && i == 0;
        bool starts = inside && (!user(previous, keys[i]) || (leading && firsts_end == 0u));
        firsts_push_if(starts, keys[i]);
        totals_push_if(starts && !leading, finished_total());
        State sum = combine(total, items[i]);
        total = starts || leading ? items[i] : inside ? sum : total;
        previous = keys[i];
    }
    totals_drain();
    firsts_drain();
}

SHARED(int, counts);
SHARED(V, tails);
SHARED(bool, open);

void main() {
    uint strip = own_strip(), first = strip * strip_length, end = min(first + strip_length, size);
    totals_start(first);
    firsts_start(first);
    previous = keys4(first / 4u - 1u).w;
    total = filled(0.0);
    for (uint next = first; next < end; next += 16u) {
        // Four texels of each input are fetched at once.
        uvec4 t = consecutive(next / 4u);
        T4 keys[4] = T4[](keys4(t.x), keys4(t.y), keys4(t.z), keys4(t.w));
        State a[4], b[4], c[4], d[4];
        items_lanes(t.x, uvec2(0u), 0u, a);
        items_lanes(t.y, uvec2(0u), 0u, b);
        items_lanes(t.z, uvec2(0u), 0u, c);
        items_lanes(t.w, uvec2(0u), 0u, d);
        int left = int(end - next);
        advance(keys[0], a, left, next == first);
        advance(keys[1], b, left - 4, false);
        advance(keys[2], c, left - 8, false);
        advance(keys[3], d, left - 12, false);
    }
    totals_push_if(first < size, finished_total());

    OWN(counts) = int(firsts_end - first);
    OWN(tails) = finished_total();
    OWN(open) = end < size && user(previous, keys4(end / 4u).x);
    totals_close();
    firsts_close();
    barrier();
    if (!leads(strip)) return;
    write2(strip / 4u, ivec4(FOUR(counts)));
    write3(strip / 4u, V4(FOUR(tails)));
    write4(strip / 4u, bvec4(FOUR(open)));
}
