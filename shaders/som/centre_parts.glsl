// Two parts of a distance together: sums of magnitudes if `ord` is 1 and of squares if it is 2, or if it is 0 the
// greatest magnitudes.
vec4 joined(vec4 a, vec4 b) { return ord == 0 ? max(a, b) : a + b; }
