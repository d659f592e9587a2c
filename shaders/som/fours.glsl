// For loops that take four steps at once, whose fetches are then in flight together.

// Which of the four from i lie in a range.
bvec4 within(ivec2 range, int i) { return lessThan(uvec4(i - range.x + ivec4(0, 1, 2, 3)), uvec4(range.y - range.x)); }

vec4 total_of(mat4 terms, bvec4 wanted) {
    for (int k = 0; k < 4; ++k) terms[k] = wanted[k] ? terms[k] : vec4(0.0);
    precise vec4 total = (terms[0] + terms[1]) + (terms[2] + terms[3]);
    return total;
}
