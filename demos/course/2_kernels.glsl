// The number of times that z * z + c can be applied before z leaves the circle of radius 2, up to a limit.
// The pixel in row i and column j stands for the point c.
int kernel(int i, int j) {
    vec2 c = vec2(left, 0.0) + spacing * vec2(j, kernel_shape[0] / 2 - i);
    vec2 z = vec2(0.0);
    int steps = 0;
    while (steps < limit && dot(z, z) <= 4.0) {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        ++steps;
    }
    return steps;
}
