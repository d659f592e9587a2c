// How long z * z + c takes to escape.
float map(float x, float y, float t) {
    vec2 z = 1.5 * vec2(x, y);
    vec2 c = vec2(-0.78, 0.16 + 0.05 * sin(t));
    int n = 0;
    while (n < 48 && dot(z, z) < 4.0) {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        ++n;
    }
    return float(n);
}
