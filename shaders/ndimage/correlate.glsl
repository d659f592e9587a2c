// The sum of products under a window. Up to four are added plainly, and then to a total that keeps what it loses.
struct State {
    Strip part, total, lost;
};

State first_state() { return State(Strip(0), Strip(0), Strip(0)); }

void tap(inout State state, Strip values, Real weight) {
    if (weight != 0.0 || !skips_zeros) state.part += weight * values;
}

void settle(inout State state) {
    precise Strip total = state.total + state.part;
    precise Strip lost = state.lost + (state.part - (total - state.total));
    state = State(Strip(0), total, lost);
}

bool sweeps_again(inout State state) { return false; }

// Beside an infinity, what was lost is NaN.
Real corrected(Real total, Real lost) { return tx_isfinite(lost) ? total + lost : total; }

Strip result_of(State s) {
    return Strip(corrected(s.total.x, s.lost.x), corrected(s.total.y, s.lost.y), corrected(s.total.z, s.lost.z),
                 corrected(s.total.w, s.lost.w));
}
