// The least height of the values above the taps. A tap that is not finite is no part of the window.
struct State {
    Strip least, sizes;
};

State first_state() { return State(Strip(power_of_two(BIAS + 1)), Strip(0)); }

void tap(inout State state, Strip values, Real height) {
    if (tx_isfinite(height)) state = State(min(state.least, values - height), state.sizes + abs(values));
}

void settle(inout State state) {}
bool sweeps_again(inout State state) { return false; }
Strip result_of(State state) { return unless_nan(state.least, state.sizes); }
