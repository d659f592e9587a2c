// A large matrix product on the compute back end.
#include "matmul/blocked.comp.glsl"
#include "matmul/tile.comp.glsl"

// These change from slab to slab, which keeps them in registers; a compiler would work constant ones out each time.
Feed left_feed, right_feed;
uvec2 cursor; // The thread's place(), plus the start of the slab that is being multiplied.

void fetch_operands() {
    for (uint i = 0u; i < 2u; ++i) left_in_flight[i] = left4(source_of(LEFT_TURNED, left_feed, rows, i));
    for (uint i = 0u; i < 2u; ++i) right_in_flight[i] = right4(source_of(RIGHT_TURNED, right_feed, columns, i));
}

// Stores two texels, and moves on to the next slab and the other buffer.
void store_operand(bool turned, inout Feed feed, vec4 texels[2]) {
#ifdef FILL
    for (uint i = 0u; i < 2u; ++i) texels[i] = filled(turned, feed, 0u, i, texels[i]);
#endif
    for (uint i = 0u; i < 2u; ++i) store_fed(turned, feed, 0u, i, texels[i]);
    feed.source += feed.step;
    feed.target ^= (turned ? 8u : 32u) * SIDE;
    feed.remaining -= int(16u * pieces_deep.x);
}

uvec2 texel_at(uint texel) { return slab_indices(0u, texel, cursor); }

// Makes the texels in flight the slab to multiply, and returns its first feature.
Feature next_slab() {
    store_operand(LEFT_TURNED, left_feed, left_in_flight);
    store_operand(RIGHT_TURNED, right_feed, right_in_flight);
    barrier();
    cursor ^= 8u * SIDE;
    return feature_of(texel_at(0u), 0u);
}

mat4 totals[2u * QUADS];

void bank_all() {
    for (uint j = 0u; j < QUADS; ++j) bank(totals[j], upper[j]), bank(totals[j + QUADS], lower[j]);
}

// Adds a slab to the totals, given its first feature, and returns that of the next. The last feature is multiplied
// after the barrier, which hides the wait for that one. Compilers leave so long a loop rolled, so it is written out.
Feature add_slab(Feature first) {
    fetch_operands();
    uvec2 head = texel_at(0u), tail = texel_at(3u);
    multiply(first), multiply(feature_of(head, 1u)), multiply(feature_of(head, 2u)), multiply(feature_of(head, 3u));
    multiply_texel(texel_at(1u));
    multiply_texel(texel_at(2u));
    multiply(feature_of(tail, 0u)), multiply(feature_of(tail, 1u)), multiply(feature_of(tail, 2u));
    Feature last = feature_of(tail, 3u), next = next_slab();
    multiply(last);
    bank_all();
    return next;
}

void add_slab_carefully() {
    fetch_operands();
    for (uint k = 0u; k < min(4u * depth, 16u); ++k) multiply(feature_of(texel_at(k / 4u), k % 4u));
    next_slab();
    bank_all();
    for (uint j = 0u; j < QUADS; ++j) mend(totals[j], upper[j]), mend(totals[j + QUADS], lower[j]);
}

Feature start(Tile tile) {
    for (uint j = 0u; j < QUADS; ++j) totals[j] = totals[j + QUADS] = upper[j] = lower[j] = mat4(0.0);
    left_feed = feed_of(LEFT_TURNED, 0u, tile, rows, tile.corner.x);
    right_feed = feed_of(RIGHT_TURNED, 1u, tile, columns, tile.corner.y);
    cursor = place() ^ 8u * SIDE;
    fetch_operands();
    return next_slab();
}

void main() {
    Tile tile = own_tile();
    Feature leading = start(tile);
    // A new total cannot take the old one's register. After two slabs it is back there, with no copy.
    for (uint slab = 0u; slab < tile.slabs; slab += 2u) leading = add_slab(add_slab(leading));
    if (!all_finite((size_of(totals[0]) + size_of(totals[1])) + (size_of(totals[2]) + size_of(totals[3])))) {
        barrier();
        start(tile);
        for (uint slab = 0u; slab < tile.slabs; ++slab) add_slab_carefully();
    }
    for (uint i = 0u; i < 4u; ++i) write_block(tile, place() + SPREAD * uvec2(i / QUADS, i % QUADS), totals[i]);
    post_end();
}
