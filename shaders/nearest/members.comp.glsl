// The weighted sums of each node's samples, for many narrow samples and few nodes. Sorting the samples by node would
// scatter the fetches, and a texture gives a scattered row at a quarter of its speed. So the work groups take turns at
// tiles of samples in their stored order, and mark in shared memory which of a tile belong to each node. A thread owns
// OWNED texels of the sums, and picks their terms out of the tile. Each work group writes sums of its own.
#include "math/float.glsl"

layout(local_size_x = 512) in;

uniform uint rows, columns, depth; // Samples, nodes, and the texels in each.
uniform uvec4 width;               // A node's sums: `depth` texels of differences from its origin, and then weights.
uniform uint origin_step;          // From one node's origin to the next, or 0 if they share one.
uniform bool weighted;
uniform uint words, tiles, groups; // A tile has 32 samples for each word.

const uint THREADS = gl_WorkGroupSize.x, LOADS = TILE_TEXELS / THREADS;

shared vec4 tile_values[TILE_TEXELS];
shared float tile_shares[TILE_ROWS];
shared uint members[2u * MEMBER_WORDS]; // [half][word][node]. One half is cleared while the other is used.

// While one tile is summed, the next is on its way.
vec4 values_in_flight[LOADS];
int node_in_flight;
float share_in_flight;

void fetch_tile(uint tile) {
    uint thread = gl_LocalInvocationIndex, top = 32u * words * tile;
    for (uint i = 0u; i < LOADS; ++i) values_in_flight[i] = samples4(top * depth + thread + i * THREADS);
    node_in_flight = -1, share_in_flight = 1.0;
    if (thread >= 32u * words || top + thread >= rows) return;
    node_in_flight = winners(top + thread);
    if (weighted) share_in_flight = weights(top + thread);
}

void store_tile(uint half_start) {
    uint thread = gl_LocalInvocationIndex;
    for (uint i = 0u; i < LOADS; ++i) tile_values[thread + i * THREADS] = values_in_flight[i];
    if (uint(node_in_flight) >= columns || share_in_flight == 0.0) return;
    tile_shares[thread] = share_in_flight;
    atomicOr(members[half_start + thread / 32u * columns + uint(node_in_flight)], 1u << thread % 32u);
}

void clear_members(uint half_start) {
    for (uint i = gl_LocalInvocationIndex; i < words * columns; i += THREADS) members[half_start + i] = 0u;
}

// A texel of the sums. Its terms are `factor` times a value plus `offset`, which makes 1 of any known value if it holds
// weights. It has summed to `total` less `excess` so far (Kahan's method).
struct Item {
    uint node, texel;
    float factor;
    vec4 offset, total, excess;
};

Item item_of(uint number) {
    uint node = number, place = coordinate(node, width);
    bool counts = place >= depth;
    vec4 offset = counts ? vec4(1.0) : -origin4(node * origin_step + place);
    return Item(node, counts ? place - depth : place, float(!counts), offset, vec4(0.0), vec4(0.0));
}

void add_tile(inout Item item, uint half_start) {
    precise vec4 tile_sum = -item.excess;
    for (uint word = 0u; word < words; ++word) {
        precise vec4 word_sum = vec4(0.0);
        for (uint bits = members[half_start + word * columns + item.node]; bits != 0u; bits &= bits - 1u) {
            uint row = 32u * word + findLSB(bits);
            vec4 value = tile_values[row * depth + item.texel];
            precise vec4 term = fma(value, vec4(item.factor), item.offset);
#ifdef GAPS
            term = mix(term, vec4(0.0), greaterThan(floatBitsToUint(value) & ~SIGN_BIT, uvec4(INFINITY_BITS)));
#endif
            word_sum = fma(term, vec4(tile_shares[row]), word_sum);
        }
        tile_sum += word_sum;
    }
    precise vec4 total = item.total + tile_sum;
    precise vec4 excess = (total - item.total) - tile_sum;
    item.total = total;
    item.excess = mix(vec4(0.0), excess, lessThan(floatBitsToUint(total) & ~SIGN_BIT, uvec4(INFINITY_BITS)));
}

void main() {
    uint thread = gl_LocalInvocationIndex, count = columns * width.x;
    Item items[OWNED];
    for (uint i = 0u; i < OWNED; ++i) items[i] = item_of(thread + i * THREADS);
    clear_members(0u);
    fetch_tile(group_number());
    for (uint tile = group_number(), half_start = 0u; tile < tiles; tile += groups, half_start ^= MEMBER_WORDS) {
        barrier();
        store_tile(half_start);
        clear_members(half_start ^ MEMBER_WORDS);
        barrier();
        fetch_tile(tile + groups);
        for (uint i = 0u; i < OWNED; ++i)
            if (items[i].node < columns) add_tile(items[i], half_start);
    }
    for (uint i = 0u; i < OWNED; ++i)
        if (items[i].node < columns) write0(group_number() * count + thread + i * THREADS, items[i].total);
}
