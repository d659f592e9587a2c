// A reducer may carry a state from pass to pass.
struct State {
    float total;
    float count;
};
State lift(float x) { return State(x, 1.0); }
State combine(State a, State b) {
    // Partial results meet here, in any order.
    return State(a.total + b.total, a.count + b.count);
}
float finish(State s) { return s.total / s.count; }
