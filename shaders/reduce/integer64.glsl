// A sum, or with PRODUCT a product, of integers in 64 bits. Counts are sums of bools.
struct State {
    uint low;
    uint high;
};

State lift(T x, uvec2 position) { return State(widen(x).x, widen(x).y); }

State combine(State a, State b) {
    uint low, carry;
#ifdef PRODUCT
    umulExtended(a.low, b.low, carry, low);
    return State(low, a.low * b.high + a.high * b.low + carry);
#else
    low = uaddCarry(a.low, b.low, carry);
    return State(low, a.high + b.high + carry);
#endif
}

uvec2 finish(State s) { return uvec2(s.low, s.high); }
