// What lies beyond the ends of an axis. The input `mode` is an ndimage::Mode.
const int REFLECT = 0, CONSTANT = 1, NEAREST = 2, MIRROR = 3, WRAP = 4, GRID_CONSTANT = 5, GRID_WRAP = 6;

// The element of an axis of length n that place i repeats, or -1 where the constant is.
int repeated(int i, int n, int rule) {
    if (uint(i) < uint(n)) return i;
    if (rule == CONSTANT || rule == GRID_CONSTANT) return -1;
    if (rule == NEAREST || n == 1) return clamp(i, 0, n - 1);
    // GLSL's % is undefined below 0.
    if (rule == WRAP || rule == GRID_WRAP) return i < 0 ? n - 1 - (-1 - i) % n : i % n;
    int shared_ends = int(rule == MIRROR), lap = n - shared_ends, distance = i < 0 ? shared_ends - 1 - i : i;
    return (distance / lap & 1) == 0 ? distance % lap : n - 1 - distance % lap;
}
