// The inner products of column k's tail, which is below the diagonal, with every column, summed over each `group` rows.
// Its product with itself gives its length, so one sum serves the whole step.
Strip kernel(int m, int part, int strip) {
    precise Strip total = Strip(0);
    for (int i = max(part * group, k + 1); i < min((part + 1) * group, panel_shape.y); ++i)
        total += multiple(conjugate(AT(panel, m, i, k)), panel_strip(m, i, strip));
    return total;
}
