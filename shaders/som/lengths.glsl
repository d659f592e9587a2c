// The Euclidean distance of a row of x from the first in its set of `each`. `order` may list the rows.
int listed(int row) { return order_shape > 1 ? order(row) : row; }

float kernel(int row) {
    int own = listed(row), first = listed(row / each * each);
    // The squares are in the unit of the greatest difference so far, so they neither overflow nor underflow.
    vec2 unit = unit_of(0.0);
    mat2x4 sum = mat2x4(0.0);
    for (int group = 0; group < x_shape.y; ++group) {
        precise vec4 gap = x_vec4(own, group) - x_vec4(first, group);
        vec2 wider = unit_of(max(unit.x, greatest(abs(gap))));
        sum *= tx_square(tx_multiply(unit.x, wider.y));
        unit = wider;
        gap *= unit.y;
        add_to(sum, fma(gap, gap, vec4(0.0)));
    }
    return tx_sqrt(dot(sum[0], vec4(1.0))) * unit.x;
}
