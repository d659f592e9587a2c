// A matrix product on the compute back end. An operand is read as it is stored: by rows, or if it is turned by
// features, where a texel holds one feature of four rows.
#include "matmul/blocked.comp.glsl"
#include "matmul/pieces.glsl"

uniform uint features; // Without the padding, which a turned operand lacks.

// Of a turned operand's slab, this thread loads a group of rows in this feature and in the eighth after it.
uint own_feature() { return gl_LocalInvocationIndex / (SIDE / 4u); }
uint own_group() { return gl_LocalInvocationIndex % (SIDE / 4u); }

// The texel that the thread loads for the slab at `t`, in a tile that starts at `row` of a matrix of `height` rows.
uint source_of(bool turned, uint batch, uint height, uint row, uint t, uint i) {
    return turned ? (batch * features + 4u * t + own_feature() + 8u * i) * ((height + 3u) / 4u) + row / 4u + own_group()
                  : (batch * height + row + own_row() + SIDE / 2u * i) * depth + t + own_texel();
}

void fetch_operands(uint batch, uvec2 corner, uint t) {
    for (uint i = 0u; i < 2u; ++i) {
        left_in_flight[i] = left4(source_of(LEFT_TURNED, batch, rows, corner.x, t, i));
        right_in_flight[i] = right4(source_of(RIGHT_TURNED, batch, columns, corner.y, t, i));
    }
}

// Only the first `count` features of the slab exist.
void store_operand(bool turned, uint slab, uint operand, uint i, vec4 x, uint count) {
    uint feature = turned ? own_feature() + 8u * i : 4u * own_texel();
#ifdef FILL
    x = feature < count ? x : vec4(0.0);
#endif
    if (turned) {
        uint first = 4u * slab_index(slab, operand, feature / 4u, own_group()) + feature % 4u * SIDE;
        slabs[first] = x.x, slabs[first + 1u] = x.y, slabs[first + 2u] = x.z, slabs[first + 3u] = x.w;
    } else {
        store_texel(slab, operand, i, x);
    }
}

// Whether any thread of the group says so. The slabs fill shared memory, so the vote borrows from them.
bool vote(bool yes) {
    barrier();
    if (gl_LocalInvocationIndex == 0u) slabs[0] = 0.0;
    barrier();
    if (yes) slabs[0] = 1.0;
    barrier();
    yes = slabs[0] != 0.0;
    barrier();
    return yes;
}

void main() {
    uint across = (columns + SIDE - 1u) / SIDE, down = (rows + SIDE - 1u) / SIDE;
    uint matrix = group_number() / across / down, batch = matrix / pieces;
    uvec2 corner = SIDE * uvec2(group_number() / across % down, group_number() % across);
    uint first = matrix % pieces * piece_depth, end = min(first + piece_depth, depth);

    // Looking for infinities each time would cost a tenth. Without it they turn to NaN, and then the group starts
    // again.
    mat4 totals[2u * QUADS];
    for (bool careful = false;; careful = true) {
        for (uint j = 0u; j < QUADS; ++j) totals[j] = totals[j + QUADS] = upper[j] = lower[j] = mat4(0.0);
        fetch_operands(batch, corner, first);
        for (uint t = first, slab = 0u; t < end; t += 4u, slab ^= 1u) {
            for (uint i = 0u; i < 2u; ++i) {
                store_operand(LEFT_TURNED, slab, 0u, i, left_in_flight[i], features - 4u * t);
                store_operand(RIGHT_TURNED, slab, 1u, i, right_in_flight[i], features - 4u * t);
            }
            barrier();
            fetch_operands(batch, corner, t + 4u);
            multiply_slab(slab, end - t);
            for (uint j = 0u; j < QUADS; ++j) bank(totals[j], upper[j]), bank(totals[j + QUADS], lower[j]);
            if (!careful) continue;
            for (uint j = 0u; j < QUADS; ++j) mend(totals[j], upper[j]), mend(totals[j + QUADS], lower[j]);
        }
        if (careful) break;
        vec4 sizes = vec4(0.0);
        for (uint j = 0u; j < 2u * QUADS; ++j)
            sizes += (abs(totals[j][0]) + abs(totals[j][1])) + (abs(totals[j][2]) + abs(totals[j][3]));
        if (!vote(!is_finite((sizes.x + sizes.y) + (sizes.z + sizes.w)))) break;
    }

    for (uint i = 0u; i < 2u * QUADS; ++i) {
        uvec2 at = corner + 4u * (place() + uvec2(i / QUADS * SIDE / 8u, i % QUADS * SPREAD));
        for (uint row = 0u; row < 4u; ++row)
            if (at.x + row < rows && at.y < columns)
                write0((matrix * rows + at.x + row) * ((columns + 3u) / 4u) + at.y / 4u, transpose(totals[i])[row]);
    }
}
