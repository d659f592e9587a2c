// The least, or with GREATEST the greatest, value. A fold starts from its first element, so there is no sentinel.
struct State {
    T value;
};

State lift(T x, uvec2 position) { return State(x); }

State combine(State a, State b) {
#ifdef SKIP_NAN
    if (is_nan(a.value)) a = b;
    if (is_nan(b.value)) b = a;
#endif
#ifdef GREATEST
    return State(tx_maximum(a.value, b.value));
#else
    return State(tx_minimum(a.value, b.value));
#endif
}

T finish(State s) { return s.value; }
