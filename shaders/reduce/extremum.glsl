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
    // The sum of the sizes is NaN just if one of them is, so one look at bits serves the texel.
    precise float total = (abs(x.x) + abs(x.y)) + (abs(x.z) + abs(x.w));
#ifdef SKIP_NAN
    if (is_nan(total)) return combine(combine(State(x.x), State(x.y)), combine(State(x.z), State(x.w)));
#endif
#ifdef GREATEST
    return State(mix(max(max(x.x, x.y), max(x.z, x.w)), total, is_nan(total)));
#else
    return State(mix(min(min(x.x, x.y), min(x.z, x.w)), total, is_nan(total)));
#endif
}
#endif

T finish(State s) { return s.value; }
