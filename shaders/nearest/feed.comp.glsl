// How a search takes its samples and nodes, both stored by rows, from their textures to shared memory.
#include "matmul/blocked.comp.glsl"

void fetch_slab(uint left_start, uint right_start) {
    for (uint i = 0u; i < 2u; ++i) {
        uint offset = (own_row() + SIDE / 2u * i) * depth + own_texel();
        left_in_flight[i] = left4(left_start + offset);
        right_in_flight[i] = right4(right_start + offset);
    }
}

// The thread's two left rows are multiplied by their factors, and the centre is taken from them.
// Only the first `count` texels of the slab exist. With FILL, the others count as zero.
void store_slab(uint slab, uint count, vec2 factors, vec4 centre) {
#ifdef FILL
    bool exists = own_texel() < count;
#else
    const bool exists = true;
#endif
    for (uint i = 0u; i < 2u; ++i) {
        store_texel(slab, 0u, i, exists ? left_in_flight[i] * factors[i] - centre : vec4(0.0));
        store_texel(slab, 1u, i, exists ? right_in_flight[i] : vec4(0.0));
    }
}
