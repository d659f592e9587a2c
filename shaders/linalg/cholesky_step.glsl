// A step of Cholesky's method: divides column k by the root of its pivot, and takes its outer product from the rest.
// The matrix is Hermitian, so column k stands in for row k. What is above the diagonal means nothing.

Scalar ratio(int m, int j) { return over_real(conjugate(AT(panel, m, j, k)), real_part(AT(panel, m, k, k))); }

Strip kernel(int m, int i, int strip) {
    Real pivot = real_part(AT(panel, m, k, k));
    Scalar lead = i == k ? from_real(pivot) : AT(panel, m, i, k);
    Strip row = panel_strip(m, i, strip);
    // A zero on the diagonal tells the host that the matrix is not positive definite.
    Scalar finished = pivot > 0.0 ? over_real(lead, tx_sqrt(pivot)) : Scalar(0);
    return after_step(k, strip, row, finished, minus_times(row, lead, STRIP_OF(ratio, m, strip)));
}
