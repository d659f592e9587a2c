// One time step of the Gray-Scott model, for one of its two chemicals in one cell.
// `own` is that chemical, `around` is its sum over the four neighbours, and `other` is the other chemical.
// U is fed in, U + 2V react to 3V, and V is taken away.
float react(float own, float around, float other, bool is_v, float feed, float kill) {
    float laplacian = around - 4.0 * own;
    if (is_v) return own + 0.1 * laplacian + other * own * own - (feed + kill) * own;
    return own + 0.2 * laplacian - own * other * other + feed * (1.0 - own);
}
