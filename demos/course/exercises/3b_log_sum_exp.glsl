// Exercise 3b: a reducer for log(exp(x[0]) + exp(x[1]) + ...) that works for values near 1,000.

// This overflows. What else could the state carry?
struct State {
    float total;
};
State lift(float x) { return State(exp(x)); }
State combine(State a, State b) { return State(a.total + b.total); }
float finish(State s) { return log(s.total); }
