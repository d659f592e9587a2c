// Exercise 3b: a reducer for log(exp(x[0]) + exp(x[1]) + ...) that works for values near 1,000.

// The state stands for total * exp(peak), so no exponent is ever positive.
struct State {
    float peak;
    float total;
};
State lift(float x) { return State(x, 1.0); }
State combine(State a, State b) {
    float peak = max(a.peak, b.peak);
    return State(peak, a.total * exp(a.peak - peak) + b.total * exp(b.peak - peak));
}
float finish(State s) { return s.peak + log(s.total); }
