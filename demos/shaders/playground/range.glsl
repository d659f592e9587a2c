// Two reductions in one: the greatest less the least.
struct State {
    float low;
    float high;
};
State lift(float x) { return State(x, x); }
State combine(State a, State b) {
    float low = min(a.low, b.low);
    return State(low, max(a.high, b.high));
}
float finish(State s) { return s.high - s.low; }
