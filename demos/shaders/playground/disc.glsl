// 4 inside the unit circle and 0 outside.
// The circle covers pi / 4 of the square,
// so the mean is close to pi.
float map(float x, float y, float t) {
    bool inside = x * x + y * y < 1.0;
    return inside ? 4.0 : 0.0;
}
