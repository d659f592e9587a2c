// One time step of the Gray-Scott model in one cell, whose x and y are the chemicals U and V.
// Both spread, U is fed in, U + 2V react to 3V, and V is taken away.
vec2 kernel(int i, int j) {
    vec2 here = cells_vec2(i, j);
    vec2 around = cells_vec2(i - 1, j) + cells_vec2(i + 1, j) + cells_vec2(i, j - 1) + cells_vec2(i, j + 1);
    vec2 spread = vec2(0.2, 0.1) * (around - 4.0 * here);
    float made = here.x * here.y * here.y;
    return here + spread + vec2(feed * (1.0 - here.x) - made, made - (feed + kill) * here.y);
}
