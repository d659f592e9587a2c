// A compensated sum: beside the total it keeps what rounding took from it, so its error does not grow with the length.
struct State {
    float total;
    float error;
};

State lift(float x, uvec2 position) { return State(x, 0.0); }

State lift4(vec4 x, uvec2 position, uint step) {
    precise float total = (x.x + x.y) + (x.z + x.w);
    return State(total, 0.0);
}

State combine(State a, State b) {
    vec2 sum = exact_sum(a.total, b.total);
    precise float error = (a.error + b.error) + sum.y;
    return State(sum.x, error);
}

// Once the total is infinite the error is NaN, and means nothing.
float finish(State s) { return is_finite(s.total) ? tx_add(s.total, s.error) : s.total; }
