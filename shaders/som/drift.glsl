// For the search of a smooth map, by columns of the grid: a node's bias and factor, and how far its blend may be from
// it, with rounding in proportion to the sizes of the terms. `radii`, `misses` and `sizes` come from lengths.glsl.
vec4 kernel(int column, int row) {
    if (row >= rows) return vec4(0.0);
    float size = 0.0;
    for (int i = 0; i < sizes_shape.x; ++i) {
        float share = down(row, i);
        for (int j = 0; j < sizes_shape.y; ++j) size += abs(share * across(column, j)) * sizes(i, j, 0);
    }
    vec4 miss = misses_vec4(row * cols + column);
    return vec4(radii(row * cols + column, 1), -2.0 * miss.z, miss.x + size * miss.z * rounding, 0.0);
}
