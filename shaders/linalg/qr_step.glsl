// A step of Householder's method: the reflection I - tau v v^H clears the tail of column k, and is applied to the
// columns after it. The vector v is 0 above the diagonal and 1 on it; the rest of it takes the place of the tail.

// Adds up the few rows of partial sums from qr_products.glsl.
Strip products_of(int m, int strip) {
    precise Strip total = Strip(0);
    for (int part = 0; part < products_shape.y; ++part) total += products_strip(m, part, strip);
    return total;
}

Strip kernel(int m, int i, int strip) {
    Scalar head = AT(panel, m, k, k), phase = phase_of(head), lead = AT(panel, m, i, k);
    Real head_size = size_of(head);
    precise Real size = tx_sqrt(head_size * head_size + real_part(element_of(products_of(m, STRIP_WITH(k)), k)));
    bool negligible = size < NEGLIGIBLE; // Then the tail is dropped.
    Scalar shrink = negligible ? Scalar(0) : over_real(conjugate(phase), head_size + size);
    Real tau = negligible ? 2.0 : 1.0 + tx_divide(head_size, size);
    Scalar v = i < k ? Scalar(0) : i == k ? from_real(1.0) : tx_multiply(lead, shrink);
    Scalar finished = i < k ? lead : i > k ? v : negligible ? -head : -times_real(phase, size);
    precise Strip weights = tau * (panel_strip(m, k, strip) + multiple(conjugate(shrink), products_of(m, strip)));
    Strip row = panel_strip(m, i, strip);
    return after_step(k, strip, row, finished, minus_times(row, v, weights));
}
