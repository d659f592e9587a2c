// Each node's sums over its own rows, laid out as in sums.glsl. The `entries` list the rows by their labels, and a
// node's begin at `starts`. So that no loop is long, level 0 first sums short runs of `run` rows, and level 1 long runs
// of as many short ones. Level 2 sums the nodes. A run that crosses two nodes is of no use, so each row is read once.
#include "fours.glsl"

// A row has so many `groups` of four values. With a `pitch`, x is a texture that holds them in strips of 2 x 8.
vec4 value_at(int row, int group) {
    int strip = row * (pitch >> 4) + (group >> 4);
    ivec2 stripped = ivec2(8 * (strip >> findLSB(uint(x_shape.y)) - 1) + (group >> 1 & 7),
                           (2 * strip & x_shape.y - 1) + (group & 1));
    ivec2 at = pitch > 0 ? stripped : ivec2(row, group);
    return x_vec4(at.x, at.y);
}

// The runs that lie wholly within a range, if they have been summed.
ivec2 runs_within(ivec2 range, bool summed) {
    ivec2 inner = ivec2(range.x + run - 1, range.y) / run;
    return summed && inner.x < inner.y ? inner : ivec2(0);
}

// Jumps from the start of those runs to their end. Runs are whole fours.
int past(ivec2 runs, int i) { return i == runs.x * run ? runs.y * run : i; }

vec4 kernel(int item, int place) {
    int span = level == 0 ? run : run * run;
    ivec2 range = level == 2 ? ivec2(starts(item), starts(item + 1)) : ivec2(item, item + 1) * span;
    int node = labels(range.x), group = place % groups;
    if (labels(range.y - 1) != node) return vec4(0.0);

    ivec2 shorts = runs_within(range, level > 0), longs = runs_within(shorts, level > 1);
    vec4 start = origin_vec4(node, group);
    mat2x4 sum = mat2x4(0.0);
    mat4 terms;
    // A lap outside its range adds nothing.
    int i = past(shorts, range.x & ~3);
    do {
        ivec4 first = entries_vec4(i / 2), second = entries_vec4(i / 2 + 1), rows = ivec4(first.xz, second.xz);
        vec4 shares = intBitsToFloat(ivec4(first.yw, second.yw));
        for (int k = 0; k < 4; ++k) terms[k] = term_of(value_at(rows[k], group), start, shares[k], place != group);
        add_to(sum, total_of(terms, within(range, i)));
        i = past(shorts, i + 4);
    } while (i < range.y);
    if (shorts.y == 0) return sum[0];
    i = past(longs, shorts.x & ~3);
    do {
        for (int k = 0; k < 4; ++k) terms[k] = short_sums_vec4(i + k, place);
        add_to(sum, total_of(terms, within(shorts, i)));
        i = past(longs, i + 4);
    } while (i < shorts.y);
    for (i = longs.x; i < longs.y; i += 4) {
        for (int k = 0; k < 4; ++k) terms[k] = long_sums_vec4(i + k, place);
        add_to(sum, total_of(terms, within(longs, i)));
    }
    return sum[0];
}
