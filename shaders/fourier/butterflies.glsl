// Transforms of 1 to 5 values in registers. Each first turns value m by the m-th power of w.

// z times -i.
vec2 quarter_turn(vec2 z) { return vec2(z.y, -z.x); }

void butterfly(inout vec2 x[1], vec2 w) {}

void butterfly(inout vec2 x[2], vec2 w) {
    vec2 b = turned(x[1], w);
    x = vec2[2](x[0] + b, x[0] - b);
}

void butterfly(inout vec2 x[3], vec2 w) {
    vec2 b = turned(x[1], w), c = turned(x[2], turned(w, w));
    vec2 even = x[0] - 0.5 * (b + c), odd = 0.866025404 * quarter_turn(b - c);
    x = vec2[3](x[0] + (b + c), even + odd, even - odd);
}

void butterfly(inout vec2 x[4], vec2 w) {
    vec2 w2 = turned(w, w), b = turned(x[1], w), c = turned(x[2], w2), d = turned(x[3], turned(w2, w));
    vec2 sum = x[0] + c, difference = x[0] - c, odd = quarter_turn(b - d);
    x = vec2[4](sum + (b + d), difference + odd, sum - (b + d), difference - odd);
}

void butterfly(inout vec2 x[5], vec2 w) {
    const float COS1 = 0.309016994, COS2 = -0.809016994, SIN1 = 0.951056516, SIN2 = 0.587785252;
    vec2 w2 = turned(w, w), b = turned(x[1], w), c = turned(x[2], w2);
    vec2 d = turned(x[3], turned(w2, w)), e = turned(x[4], turned(w2, w2));
    vec2 even1 = x[0] + COS1 * (b + e) + COS2 * (c + d), odd1 = quarter_turn(SIN1 * (b - e) + SIN2 * (c - d));
    vec2 even2 = x[0] + COS2 * (b + e) + COS1 * (c + d), odd2 = quarter_turn(SIN2 * (b - e) - SIN1 * (c - d));
    x = vec2[5](x[0] + (b + e) + (c + d), even1 + odd1, even2 + odd2, even2 - odd2, even1 - odd1);
}
