// The product of reduce/product.glsl, in doubles.
struct State {
    double fraction;
    int power;
};

State lift(double x, uvec2 position) {
    return is_normal(x) ? State(with_sign(fraction_of(x), is_negative(x)), exponent_of(x)) : State(x, 0);
}

State combine(State a, State b) {
    State product = lift(tx_multiply(a.fraction, b.fraction), uvec2(0u));
    return State(product.fraction, clamp(a.power + b.power + product.power, -0x3ffff000, 0x3ffff000));
}

double finish(State s) { return times_two_to(s.fraction, s.power); }
