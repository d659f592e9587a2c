// The rotations of one round of Jacobi's method. Row i of a symmetric matrix turns with row partner(i), so as to clear
// coupling(i), which is the element between them. In round r the partners add up to r, modulo n, so that in n rounds
// every pair meets once.

// The same as tolerance_scale in linalg/jacobi.cpp, which judges when to stop.
float tolerance_scale(float element) { return max(tx_sqrt(abs(element)), 1e-9); }

void kernel(int i, out float sine, out float half_tangent, out int next_partner) {
    // Both rows of a pair work out the angle, from the very same numbers, and get opposite signs.
    int j = partner(i);
    precise float twice_coupling = coupling(i) + coupling(j), gap = diagonal(j) - diagonal(i);
    float side = gap > 0.0 || (gap == 0.0 && i < j) ? 1.0 : -1.0;
    float scale = tx_multiply(tolerance_scale(diagonal(i)), tolerance_scale(diagonal(j)));
    bool worthwhile = i != j && abs(twice_coupling) > 2.0 * epsilon * scale;
    float tangent = worthwhile ? tx_divide(side * twice_coupling, abs(gap) + tx_hypot(gap, twice_coupling)) : 0.0;
    precise float secant = tx_sqrt(1.0 + tangent * tangent);
    sine = tx_divide(tangent, secant);
    half_tangent = tx_divide(tangent, 1.0 + secant);
    next_partner = j + 1 < kernel_shape ? j + 1 : 0;
}
