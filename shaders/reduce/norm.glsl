// The Euclidean norm. The sum of squares is (total + error) * 4^power, so squaring neither overflows nor underflows.
struct State {
    int power;
    float total;
    float error;
};

State lift(float x, uvec2 position) {
    int power = clamp(exponent_of(x), -126, 126);
    return State(power, tx_square(tx_multiply(x, two_to(-power))), 0.0);
}

State lift4(vec4 x, uvec2 position, uint step) {
    // Whether max drops a NaN does not matter, as the sum keeps it.
    int power = clamp(exponent_of(max(max(abs(x.x), abs(x.y)), max(abs(x.z), abs(x.w)))), -126, 126);
    vec4 y = times(x, two_to(-power));
    precise float total = fma(y.x, y.x, y.y * y.y) + fma(y.z, y.z, y.w * y.w);
    return State(power, total, 0.0);
}

State combine(State a, State b) {
    int power = max(a.power, b.power);
    precise vec2 a_scaled = vec2(a.total, a.error) * two_to(2 * max(a.power - power, -63));
    precise vec2 b_scaled = vec2(b.total, b.error) * two_to(2 * max(b.power - power, -63));
    vec2 sum = exact_sum(a_scaled.x, b_scaled.x);
    precise float error = (a_scaled.y + b_scaled.y) + sum.y;
    return State(power, sum.x, error);
}

float finish(State s) {
    return is_finite(s.total) ? times_two_to(tx_sqrt(tx_add(s.total, s.error)), s.power) : s.total;
}
