// A sum of integers, which wraps at 32 bits.
struct State {
    T total;
};

State lift(T x, uvec2 position) { return State(x); }
State combine(State a, State b) { return State(tx_add(a.total, b.total)); }
T finish(State s) { return s.total; }
