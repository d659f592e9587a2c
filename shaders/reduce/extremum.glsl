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

#ifdef FLOATS
State lift4(vec4 x, uvec2 position, uint step) {
    // A NaN anywhere shows in the sum, so one look at bits clears nearly every texel.
    precise float total = (x.x + x.y) + (x.z + x.w);
    if (is_nan(total)) return combine(combine(State(x.x), State(x.y)), combine(State(x.z), State(x.w)));
#ifdef GREATEST
    return State(max(max(x.x, x.y), max(x.z, x.w)));
#else
    return State(min(min(x.x, x.y), min(x.z, x.w)));
#endif
}
#endif

T finish(State s) { return s.value; }
