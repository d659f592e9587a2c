// The statistics of one column of x, over one run of its rows. A row of weight 0 counts for nothing.
//   ends   the lowest and highest values; 1 if any is missing, or 2 if infinite; the unit of the differences
//   sums   the weight; a rough mean; and the weighted sums of the differences from it, and of their squares
void kernel(int part, int column, out vec4 ends, out vec4 sums) {
    int first = part * run, last = min(first + run, x_shape.x);
    ends = vec4(0.0);
    mat2x4 plain = mat2x4(0.0), centred = mat2x4(0.0);
    for (int row = first; row < last; ++row) {
        float value = x(row, column), share = weights(row, 0);
        ends.z = max(ends.z, tx_isinf(value) ? 2.0 : float(tx_isnan(value)));
        if (share == 0.0 || tx_isnan(value)) continue;
        ends.xy = plain[0].x == 0.0 ? vec2(value) : vec2(min(ends.x, value), max(ends.y, value));
        add_to(plain, vec4(share, share * value, 0.0, 0.0));
    }

    // Differences from a rough mean, in units of about the range, neither cancel nor overflow.
    float mean = plain[0].y / plain[0].x, rough = tx_isnan(mean) ? ends.x : clamp(mean, ends.x, ends.y);
    vec2 unit = unit_of(ends.y - ends.x);
    for (int row = first; row < last; ++row) {
        float value = x(row, column), share = weights(row, 0);
        precise float gap = share == 0.0 || tx_isnan(value) ? 0.0 : (value - rough) * unit.y;
        add_to(centred, vec4(share * gap, share * gap * gap, 0.0, 0.0));
    }
    sums = vec4(plain[0].x, rough, centred[0].xy);
    ends.w = unit.x;
}
