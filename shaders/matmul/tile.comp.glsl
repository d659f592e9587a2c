// What the compute back end's two products share. A work group makes a tile of SIDE x SIDE results, from one piece of
// the depth. An operand is read as it is stored: by rows, or if it is turned by features, where a texel holds one
// feature of four rows. The pieces take turns at the slabs, so their groups sweep a texture together. Apart, each would
// use only one row of the tiles in which it lies in memory.
#include "engine/end.comp.glsl"
#include "matmul/pieces.glsl"

uniform uint features; // Without the padding, which a turned operand lacks.
uniform uvec4 tiles_across, tiles_down, pieces_deep;

struct Tile {
    uint matrix, batch; // Of the result, in which each piece is a matrix; and of the operands.
    uvec2 corner;
    uint piece, slabs; // Which piece, and how many slabs it has.
};

Tile own_tile() {
    uint matrix = group_number(), column = coordinate(matrix, tiles_across), row = coordinate(matrix, tiles_down);
    uint batch = matrix, piece = coordinate(batch, pieces_deep);
    uint slabs = (depth + 3u) / 4u - piece + pieces_deep.x - 1u;
    coordinate(slabs, pieces_deep);
    return Tile(matrix, batch, SIDE * uvec2(row, column), piece, slabs);
}

// How a thread moves two texels of each slab of 16 features from an operand to shared memory. The second is half a
// tile after the first: in its rows, or if the operand is turned in its features.
struct Feed {
    uint source, step; // The first texel of the piece's first slab, and the way to its next.
    uint target;       // Where that goes: counted in fours if the operand is turned, and else in floats.
    int remaining;     // The features from its first to the last that exists.
};

// For a tile that starts at `row` of a matrix of `height` rows.
Feed feed_of(bool turned, uint operand, Tile tile, uint height, uint row) {
    if (turned) {
        uint own = gl_LocalInvocationIndex / (SIDE / 4u), group = gl_LocalInvocationIndex % (SIDE / 4u);
        uint feature = 16u * tile.piece + own, pitch = (height + 3u) / 4u;
        return Feed((tile.batch * features + feature) * pitch + row / 4u + group, 16u * pieces_deep.x * pitch,
                    slab_index(0u, operand, own / 4u, group) + own % 4u * SIDE / 4u, int(features - feature));
    }
    uint texel = 4u * tile.piece + own_texel();
    return Feed((tile.batch * height + row + own_row()) * depth + texel, 4u * pieces_deep.x,
                4u * slab_index(0u, operand, own_texel(), own_row() / 4u) + own_row() % 4u, int(features - 4u * texel));
}

uint source_of(bool turned, Feed feed, uint height, uint i) {
    return feed.source + i * (turned ? (height + 3u) / 4u * 8u : SIDE / 2u * depth);
}

// Texel i of a slab, or zeros if its features do not exist.
vec4 filled(bool turned, Feed feed, uint slab, uint i, vec4 x) {
    return mix(vec4(0.0), x, bvec4(feed.remaining > int(16u * pieces_deep.x * slab + (turned ? 8u * i : 0u))));
}

void store_fed(bool turned, Feed feed, uint slab, uint i, vec4 x) {
    // Only in the smallest tile do the flipped bits of slab_index() reach that of half a tile.
    uint across = SIDE < 64u ? feed.target ^ SIDE / 2u * i : feed.target + SIDE / 2u * i;
    uint first = (turned ? 4u * ((feed.target ^ 4u * i) + 2u * SIDE * i) : across) + 32u * SIDE * slab;
    for (uint k = 0u; k < 4u; ++k) slabs[first + (turned ? k : SIDE * k)] = x[k];
}

vec4 size_of(mat4 totals) { return (abs(totals[0]) + abs(totals[1])) + (abs(totals[2]) + abs(totals[3])); }

// Looking for infinities at every step would cost a tenth. Without it they turn to NaN, and then the group starts again
// with more care. The slabs fill shared memory, so this vote borrows from them.
bool all_finite(vec4 sizes) {
    barrier();
    if (gl_LocalInvocationIndex == 0u) slabs[0] = 0.0;
    barrier();
    if (!is_finite((sizes.x + sizes.y) + (sizes.z + sizes.w))) slabs[0] = 1.0;
    barrier();
    return slabs[0] == 0.0;
}

// Writes the 4 x 4 results of a group of rows and a group of columns.
void write_block(Tile tile, uvec2 groups, mat4 totals) {
    uvec2 at = tile.corner + 4u * groups;
    for (uint row = 0u; row < 4u; ++row)
        if (at.x + row < rows && at.y < columns)
            write0((tile.matrix * rows + at.x + row) * ((columns + 3u) / 4u) + at.y / 4u, transpose(totals)[row]);
}
