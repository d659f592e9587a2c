// The rotations of one round of Jacobi's method. Row i of a Hermitian matrix turns with a partner, so as to clear
// coupling(m, i), which is the element between them. In round k the partners add up to k, modulo n, so that in n rounds
// every pair meets once.

// The same as in is_diagonal of linalg/jacobi.cpp, which judges when to stop.
Real tolerance_scale(Real element) { return max(tx_sqrt(abs(element)), least_scale); }

void kernel(int m, int i, out Scalar sine, out Scalar half_tangent) {
    // Both rows of a pair work out the angle, from the very same numbers, and get opposite signs.
    int j = i <= k ? k - i : k - i + kernel_shape.y;
    precise Scalar twice_coupling = coupling(m, i) + conjugate(coupling(m, j));
    precise Real gap = diagonal(m, j) - diagonal(m, i);
    Real side = gap > 0.0 || (gap == 0.0 && i < j) ? 1.0 : -1.0, size = size_of(twice_coupling);
    Real scale = tx_multiply(tolerance_scale(diagonal(m, i)), tolerance_scale(diagonal(m, j)));
    bool worthwhile = i != j && size > 2.0 * EPSILON * scale;
    Scalar tangent = worthwhile ? over_real(side * twice_coupling, abs(gap) + tx_hypot(gap, size)) : Scalar(0);
    precise Real secant = tx_sqrt(1.0 + real_part(tx_multiply(tangent, conjugate(tangent))));
    sine = over_real(tangent, secant);
    half_tangent = over_real(conjugate(tangent), 1.0 + secant);
}
