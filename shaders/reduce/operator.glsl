// Combination by the user's operator. A fold starts from its first element, so the operator needs no identity.
struct State {
    T value;
};

State lift(T x, uvec2 position) { return State(x); }
State combine(State a, State b) { return State(user(a.value, b.value)); }
T finish(State s) { return s.value; }
