// The compensated sum of reduce/sum.glsl, in doubles.
struct State {
    double total;
    double error;
};

State lift(double x, uvec2 position) { return State(x, 0.0lf); }

State lift4(T4 x, uvec2 position, uint step) {
    precise double total = (tx_float64_of(x[0]) + tx_float64_of(x[1])) + (tx_float64_of(x[2]) + tx_float64_of(x[3]));
    return State(total, 0.0lf);
}

State combine(State a, State b) {
    dvec2 sum = exact_sum(a.total, b.total);
    precise double error = (a.error + b.error) + sum.y;
    return State(sum.x, error);
}

double finish(State s) { return is_finite(s.total) ? tx_add(s.total, s.error) : s.total; }
