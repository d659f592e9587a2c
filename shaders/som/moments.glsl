// The statistics of one column, over one run of its rows. A row of weight 0 counts for nothing.
//   ends   the lowest and highest values; 1 if any is missing, or 2 if infinite; the unit of the differences
//   sums   the weight; a rough mean; and the weighted sums of the differences from it, and of their squares
// item(row, column) gives the same for one of the things that make up the run.

void kernel(int part, int column, out vec4 ends, out vec4 sums) {
    int first = part * run, last = min(first + run, count);
    ends = vec4(0.0);
    mat2x4 plain = mat2x4(0.0), centred = mat2x4(0.0);
    for (int row = first; row < last; ++row) {
        mat2x4 next = item(row, column);
        ends.z = max(ends.z, next[0].z);
        if (next[1].x == 0.0) continue;
        ends.xy = plain[0].x == 0.0 ? next[0].xy : vec2(min(ends.x, next[0].x), max(ends.y, next[0].y));
        add_to(plain, vec4(next[1].x, next[1].x * next[1].y, 0.0, 0.0));
    }

    // Differences from a rough mean, in units of about the range, neither cancel nor overflow.
    float mean = plain[0].y / plain[0].x, rough = tx_isnan(mean) ? ends.x : clamp(mean, ends.x, ends.y);
    vec2 unit = unit_of(ends.y - ends.x);
    for (int row = first; row < last; ++row) {
        mat2x4 next = item(row, column);
        precise float gap = (next[1].y - rough) * unit.y, scale = next[0].w * unit.y;
        float own = scale * next[1].z, total = next[1].x * gap + own;
        if (next[1].x != 0.0) add_to(centred, vec4(total, gap * (total + own) + scale * scale * next[1].w, 0.0, 0.0));
    }
    sums = vec4(plain[0].x, rough, centred[0].xy);
    ends.w = unit.x;
}
