// The products of column k's tail, which is below the diagonal, with every column, summed over each `group` rows.
// Its product with itself gives its length, so one sum serves the whole step.
vec4 kernel(int part, int quad) {
    precise vec4 total = vec4(0.0);
    for (int i = max(part * group, k + 1); i < min((part + 1) * group, panel_shape.x); ++i)
        total += AT(panel, i, k) * panel_vec4(i, quad);
    return total;
}
