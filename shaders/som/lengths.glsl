// The Euclidean length of a row of x - from - blend / weights, then its square, and the 1 / weight that was used. One
// row of `from` serves `each` rows of x.
vec4 kernel(int row) {
    precise float scale = 1.0 / weights(row, 0);
    // The squares are in the unit of the greatest difference so far, so they neither overflow nor underflow.
    vec2 unit = unit_of(0.0);
    mat2x4 sum = mat2x4(0.0);
    for (int group = 0; group < x_shape.y; ++group) {
        precise vec4 gap = (x_vec4(row, group) - from_vec4(row / each, group)) - scale * blend_vec4(row, group);
        vec2 wider = unit_of(max(unit.x, greatest(abs(gap))));
        sum *= tx_square(tx_multiply(unit.x, wider.y));
        unit = wider;
        gap *= unit.y;
        add_to(sum, fma(gap, gap, vec4(0.0)));
    }
    float squares = dot(sum[0], vec4(1.0));
    return vec4(tx_sqrt(squares) * unit.x, tx_multiply(tx_multiply(squares, unit.x), unit.x), scale, 0.0);
}
