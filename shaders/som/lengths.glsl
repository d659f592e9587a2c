// The Euclidean length of a row of x - from - blend / weights, then its square, and the 1 / weight that was used.
// `order` may list the rows of x. If they come in sets of `each`, the first of a set takes the place of `from`.
int listed(int row) { return order_shape > 1 ? order(row) : row; }

vec4 kernel(int row) {
    int own = listed(row), first = listed(row / each * each);
    precise float scale = 1.0 / weights(row, 0);
    // The squares are in the unit of the greatest difference so far, so they neither overflow nor underflow.
    vec2 unit = unit_of(0.0);
    mat2x4 sum = mat2x4(0.0);
    for (int group = 0; group < x_shape.y; ++group) {
        vec4 start = each > 1 ? x_vec4(first, group) : from_vec4(0, group);
        precise vec4 gap = (x_vec4(own, group) - start) - scale * blend_vec4(row, group);
        vec2 wider = unit_of(max(unit.x, greatest(abs(gap))));
        sum *= tx_square(tx_multiply(unit.x, wider.y));
        unit = wider;
        gap *= unit.y;
        add_to(sum, fma(gap, gap, vec4(0.0)));
    }
    float squares = dot(sum[0], vec4(1.0));
    return vec4(tx_sqrt(squares) * unit.x, tx_multiply(tx_multiply(squares, unit.x), unit.x), scale, 0.0);
}
