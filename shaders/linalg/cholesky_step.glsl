// A step of Cholesky's method: divides column k by the root of its pivot, and takes its outer product from the rest.
// The matrix is symmetric, so column k stands in for row k. What is above the diagonal means nothing.
vec4 kernel(int i, int quad) {
    ivec4 j = columns_of(quad);
    float pivot = AT(panel, k, k), lead = AT(panel, i, k);
    vec4 ratios = vec4(tx_divide(AT(panel, j.x, k), pivot), tx_divide(AT(panel, j.y, k), pivot),
                       tx_divide(AT(panel, j.z, k), pivot), tx_divide(AT(panel, j.w, k), pivot));
    vec4 row = panel_vec4(i, quad);
    // A zero on the diagonal tells the host that the matrix is not positive definite.
    float finished = pivot > 0.0 ? tx_divide(lead, tx_sqrt(pivot)) : 0.0;
    return after_step(k, quad, row, finished, minus_times(row, lead, ratios));
}
