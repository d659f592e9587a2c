// Forward substitution in l x = b, where l has ones on its diagonal. A pass takes one block of four unknowns out of
// the equations below them. Each call solves for those again, which costs less than a pass for each would.

// Row i of x, less its multiples of those of the unknowns that come before it.
vec4 reduced(int i, int quad, mat4 solved) {
    vec4 row = x_vec4(i, quad), factors = l_vec4(i, block);
    for (int c = 0; c < 4; ++c) row = 4 * block + c < i ? minus_times(row, factors[c], solved[c]) : row;
    return row;
}

vec4 kernel(int i, int quad) {
    mat4 solved = mat4(0.0);
    for (int r = 0; r < 4; ++r) solved[r] = reduced(4 * block + r, quad, solved);
    return reduced(i, quad, solved);
}
