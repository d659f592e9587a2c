// The matrix by which a product smooths over the grid.
float kernel(int a, int b) { return pull(a, b, falloff, limit); }
