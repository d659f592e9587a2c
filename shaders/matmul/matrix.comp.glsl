// A matrix product on the compute back end, in tiles of side 64 or 32. They keep few registers, so that several work
// groups share a core and hide each other's waits; and in the smallest, a thread is soonest done.
#ifdef SMALLEST
layout(local_size_x = 64) in;
const uint SIDE = 32u;
#else
layout(local_size_x = 128) in;
const uint SIDE = 64u;
#endif
const uint QUADS = SIDE / 32u; // The groups of four rows that a thread has, against one group of four columns.
const uint SLABS = 2u / QUADS; // So many are on their way at once, which takes about as long as multiplying them.

#include "matmul/slabs.comp.glsl"
#include "matmul/tile.comp.glsl"

vec4 left_in_flight[2u * SLABS], right_in_flight[2u * SLABS];

void fetch_slabs(Feed left, Feed right, uint first) {
    for (uint i = 0u; i < 2u * SLABS; ++i) {
        left_in_flight[i] = left4(source_of(LEFT_TURNED, left, rows, i % 2u) + (first + i / 2u) * left.step);
        right_in_flight[i] = right4(source_of(RIGHT_TURNED, right, columns, i % 2u) + (first + i / 2u) * right.step);
    }
}

void store_slabs(bool turned, Feed feed, vec4 texels[2u * SLABS], uint first) {
    for (uint i = 0u; i < 2u * SLABS; ++i)
        store_fed(turned, feed, i / 2u, i % 2u, filled(turned, feed, first + i / 2u, i % 2u, texels[i]));
}

mat4 totals[QUADS], recent[QUADS]; // A column for each of the thread's columns.

// `own` is the thread's place(), plus the start of the slab.
void multiply_texel(uvec2 own, uint texel) {
    uvec2 first = slab_indices(0u, texel, own);
    for (uint i = 0u; i < 4u; ++i) {
        vec4 b = shared4(first.y + i * SIDE / 4u);
        for (uint q = 0u; q < QUADS; ++q) {
            vec4 a = shared4(first.x + i * SIDE / 4u + 8u * q);
            recent[q] = mat4(PAIR(recent[q][0], b.xxxx, a), PAIR(recent[q][1], b.yyyy, a),
                             PAIR(recent[q][2], b.zzzz, a), PAIR(recent[q][3], b.wwww, a));
        }
    }
}

void multiply_piece(Tile tile, bool careful) {
    Feed left = feed_of(LEFT_TURNED, 0u, tile, rows, tile.corner.x);
    Feed right = feed_of(RIGHT_TURNED, 1u, tile, columns, tile.corner.y);
    for (uint q = 0u; q < QUADS; ++q) totals[q] = recent[q] = mat4(0.0);
    fetch_slabs(left, right, 0u);
    for (uint first = 0u; first < tile.slabs; first += SLABS) {
        barrier();
        store_slabs(LEFT_TURNED, left, left_in_flight, first);
        store_slabs(RIGHT_TURNED, right, right_in_flight, first);
        barrier();
        // As the products are in a loop of their own, the compiler cannot put these fetches off until after them.
        if (first + SLABS < tile.slabs) fetch_slabs(left, right, first + SLABS);
        uvec2 own = place();
        for (uint slab = first; slab < min(first + SLABS, tile.slabs); ++slab, own += 8u * SIDE) {
            if (careful) {
                for (uint texel = 0u; texel < min(depth, 4u); ++texel) multiply_texel(own, texel);
            } else {
                multiply_texel(own, 0u), multiply_texel(own, 1u), multiply_texel(own, 2u), multiply_texel(own, 3u);
            }
            for (uint q = 0u; q < QUADS; ++q) {
                bank(totals[q], recent[q]);
                if (careful) mend(totals[q], recent[q]);
            }
        }
    }
}

void main() {
    Tile tile = own_tile();
    multiply_piece(tile, false);
    if (!all_finite(size_of(totals[0]) + size_of(totals[QUADS - 1u]))) multiply_piece(tile, true);
    for (uint q = 0u; q < QUADS; ++q) write_block(tile, place() + uvec2(8u * q, 0u), totals[q]);
    post_end();
}
