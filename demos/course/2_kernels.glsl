// The number of times that z * z + c can be applied before z leaves the circle of radius 2, up to a limit.
int escape_time(float x, float y, int limit) {
    vec2 z = vec2(0.0);
    int steps = 0;
    while (steps < limit && dot(z, z) <= 4.0) {
        z = vec2(z.x * z.x - z.y * z.y + x, 2.0 * z.x * z.y + y);
        ++steps;
    }
    return steps;
}
