// A step of Householder's method: the reflection I - tau v v^T clears the tail of column k, and is applied to the
// columns after it. The vector v is 0 above the diagonal and 1 on it; the rest of it takes the place of the tail.

// Adds up the few rows of partial sums from qr_products.glsl.
vec4 products_of(int quad) {
    precise vec4 total = vec4(0.0);
    for (int part = 0; part < products_shape.x; ++part) total += products_vec4(part, quad);
    return total;
}

vec4 kernel(int i, int quad) {
    float head = AT(panel, k, k);
    precise float size = tx_sqrt(head * head + products_of(k >> 2)[k & 3]);
    // The column began near 1, so below this it is rounding error whose squares could vanish: drop its tail.
    bool negligible = size < 1e-12;
    float shrink = negligible ? 0.0 : tx_divide(1.0, head + tx_copysign(size, head));
    float tau = negligible ? 2.0 : 1.0 + tx_divide(abs(head), size);
    float lead = AT(panel, i, k), v = i < k ? 0.0 : i == k ? 1.0 : tx_multiply(lead, shrink);
    float finished = i < k ? lead : i > k ? v : negligible ? -head : -tx_copysign(size, head);
    precise vec4 weights = tau * (panel_vec4(k, quad) + products_of(quad) * shrink);
    vec4 row = panel_vec4(i, quad);
    return after_step(k, quad, row, finished, minus_times(row, v, weights));
}
