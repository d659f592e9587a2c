// x and y run from -1 to 1, and t is time.
// The last function is the kernel.
float ring(vec2 p, float t) { return sin(28.0 * length(p) - 4.0 * t); }

float map(float x, float y, float t) {
    vec2 p = vec2(x, y);
    vec2 stone = 0.4 * vec2(cos(t / 4.0), sin(t / 4.0));
    return ring(p - stone, t) + ring(p + stone, t);
}
