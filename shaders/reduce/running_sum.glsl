// A compensated sum for scans. A block's total can overflow although no running total does, so a state that holds a
// huge element is shrunk: it counts in units of 2^32.
struct State {
    float total;
    float error;
    int shrunk;
};

State lift(float x, uvec2 position) {
    bool huge = exponent_of(x) >= 90;
    return State(tx_multiply(x, two_to(huge ? -32 : 0)), 0.0, int(huge));
}

// Four elements share one unit.
State lift4(vec4 x, uvec2 position, uint step) {
    bool huge = max(max(abs(x.x), abs(x.y)), max(abs(x.z), abs(x.w))) >= two_to(90);
    x = times(x, two_to(huge ? -32 : 0));
    vec2 left = exact_sum(x.x, x.y), right = exact_sum(x.z, x.w), sum = exact_sum(left.x, right.x);
    precise float error = (left.y + right.y) + sum.y;
    return State(sum.x, error, int(huge));
}

State combine(State a, State b) {
    int shrunk = a.shrunk | b.shrunk;
    precise vec2 left = vec2(a.total, a.error) * two_to(32 * (a.shrunk - shrunk));
    precise vec2 right = vec2(b.total, b.error) * two_to(32 * (b.shrunk - shrunk));
    vec2 sum = exact_sum(left.x, right.x);
    precise float error = (left.y + right.y) + sum.y;
    return State(sum.x, error, shrunk);
}

float finish(State s) {
    return is_finite(s.total) ? tx_multiply(tx_add(s.total, s.error), two_to(32 * s.shrunk)) : s.total;
}
