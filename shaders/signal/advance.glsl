// A filter's state some blocks later: a power of its transition matrix times the state, plus what flowed in meanwhile.
// For a narrow filter the products are billions of times their sum, and later steps magnify an error as much again.
// So the matrix comes as two terms, `power` and `rest`, and the sum is taken in twice the precision.
Real kernel(int line, int block, int component) {
    precise Real total = inflow(line, block, component), lost = 0.0;
    for (int k = 0; k < state_shape.z; ++k) {
        precise Real a = power(component, k), a_high = upper_half(a), a_low = a - a_high;
        precise Real b = state(line, block, k), b_high = upper_half(b), b_low = b - b_high;
        precise Real product = tx_multiply(a, b), sum = total + product, taken = sum - total;
        lost += ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low;
        lost += ((total - (sum - taken)) + (product - taken)) + rest(component, k) * b;
        total = sum;
    }
    return tx_isfinite(lost) ? total + lost : total;
}
