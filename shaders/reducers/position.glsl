// The position of the first least, or with GREATEST the first greatest, value. NaN wins, or with SKIP_NAN loses.
struct State {
    int key;
    uint low;
    uint high;
};

// The winner has the least key.
int order(T x) {
#ifdef GREATEST
    const int direction = -1;
#else
    const int direction = 1;
#endif
#ifdef SKIP_NAN
    return order_key(x, direction, 0x7fffffff);
#else
    return order_key(x, direction, -0x7fffffff);
#endif
}

State lift(T x, uvec2 position) { return State(order(x), position.x, position.y); }

State lift4(T4 x, uvec2 position) {
    ivec4 keys = ivec4(order(x.x), order(x.y), order(x.z), order(x.w));
    int key = min(min(keys.x, keys.y), min(keys.z, keys.w));
    uint lane = keys.x == key ? 0u : keys.y == key ? 1u : keys.z == key ? 2u : 3u;
    return State(key, position.x + lane, position.y);
}

State combine(State a, State b) {
    bool b_wins = b.key < a.key || (b.key == a.key && comes_first(uvec2(b.low, b.high), uvec2(a.low, a.high)));
    return b_wins ? b : a;
}

uvec2 finish(State s) {
#ifdef SKIP_NAN
    if (s.key == 0x7fffffff) return widen(-1);
#endif
    return uvec2(s.low, s.high);
}
