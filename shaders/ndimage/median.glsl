// The median of a window of LINES x WIDTH values, an odd number up to 25, with window.glsl's inputs. Of just over half
// of the values, neither the least nor the greatest can be the median. So those two are dropped, and one more is taken.
const int TAPS = LINES * WIDTH, KEPT = TAPS / 2 + 2;

void order(inout Strip low, inout Strip high) {
    Strip least = min(low, high);
    high = max(low, high), low = least;
}

Strip shifted_by(int lanes, Strip a, Strip b) {
    return lanes == 0   ? a
           : lanes == 1 ? Strip(a.yzw, b.x)
           : lanes == 2 ? Strip(a.zw, b.xy)
           : lanes == 3 ? Strip(a.w, b.xyz)
                        : b;
}

Strip kernel(int row, int strip) {
    Strip values[TAPS], sizes = Strip(0);
    for (int line = 0; line < LINES; ++line) {
        int source = corners(row) + offsets(line);
        Strip a = x_vec4(source, strip), b = x_vec4(source, strip + 1);
        for (int i = 0; i < WIDTH; ++i) sizes += abs(values[line * WIDTH + i] = shifted_by(i, a, b));
    }
    for (int lap = 0; lap < TAPS / 2; ++lap) {
        order(values[2 * lap], values[2 * lap + 1]);
        for (int i = 2; i < KEPT; ++i) {
            if (i >= KEPT - lap) continue;
            order(values[2 * lap], values[2 * lap + i]);
            order(values[2 * lap + i], values[2 * lap + 1]);
        }
    }
    return unless_nan(values[TAPS - 1], sizes);
}
