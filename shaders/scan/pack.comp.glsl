// The first half of a selection, and its only read of the input. Each strip moves its chosen elements to its own
// start and counts them, for which it needs to know nothing of the others. join.comp.glsl then closes the gaps.
#include "scan/strips.comp.glsl"

#define ENTRY T
#define ENTRY4 T4
#define WRITE write0
#define NAME(name) chosen_##name
#paste "scan/queue.comp.glsl"

// Takes the first `left` elements of a texel, or all four.
void choose(bvec4 mask, T4 values, int left) {
    for (int i = 0; i < 4; ++i) chosen_push_if(mask[i] && i < left, values[i]);
    chosen_drain();
}

SHARED(int, counts);

void main() {
    uint strip = own_strip(), first = strip * strip_length, end = min(first + strip_length, size);
    chosen_start(first);
    for (uint next = first; next < end; next += 16u) {
        // Four texels are fetched at once.
        uvec4 t = consecutive(next / 4u);
        bvec4 masks[4] = bvec4[](mask4(t.x), mask4(t.y), mask4(t.z), mask4(t.w));
        T4 values[4] = T4[](values4(t.x), values4(t.y), values4(t.z), values4(t.w));
        int left = int(end - next);
        choose(masks[0], values[0], left);
        choose(masks[1], values[1], left - 4);
        choose(masks[2], values[2], left - 8);
        choose(masks[3], values[3], left - 12);
    }

    OWN(counts) = int(chosen_end - first);
    chosen_close();
    barrier();
    if (leads(strip)) write1(strip / 4u, ivec4(FOUR(counts)));
}
