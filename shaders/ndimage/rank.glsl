// The value of a given rank under the taps that are not 0. A shader has no room to sort a large window, so it bisects:
// each sweep counts the values up to a pivot, and moves one bound to the nearest value on the right side of it.
#define INFINITE power_of_two(BIAS + 1)

struct State {
    Strip low, high, pivot;
    // What a sweep finds: the extremes, and the values on either side of the pivot.
    Strip least, greatest, below, above, sizes;
    ivec4 count;
    int sweeps;
};

State between_bounds(Strip low, Strip high, int sweeps) {
    Strip far = Strip(INFINITE), largest = Strip(power_of_two(BIAS));
    Strip middle = 0.5 * max(low, -largest) + 0.5 * min(high, largest);
    Strip pivot = mix(low, max(middle, low), lessThan(middle, high));
    return State(low, high, pivot, far, -far, -far, far, Strip(0), ivec4(0), sweeps);
}

State first_state() { return between_bounds(Strip(-INFINITE), Strip(INFINITE), 0); }

void tap(inout State state, Strip values, Real weight) {
    if (weight == 0.0) return;
    bvec4 under = lessThanEqual(values, state.pivot);
    state.count += ivec4(under);
    state.below = max(state.below, mix(state.below, values, under));
    state.above = min(state.above, mix(values, state.above, under));
    state.least = min(state.least, values), state.greatest = max(state.greatest, values);
    state.sizes += abs(values);
}

void settle(inout State state) {}

bool sweeps_again(inout State state) {
    bvec4 enough = greaterThan(state.count, ivec4(rank));
    Strip low = unless_nan(mix(state.above, max(state.low, state.least), enough), state.sizes);
    Strip high = mix(min(state.high, state.greatest), state.below, enough);
    state = between_bounds(low, high, state.sweeps + 1);
    // Each sweep but the first leaves out a value, whatever a driver does with subnormal ones.
    return any(lessThan(low, high)) && state.sweeps <= taps_shape.x * width;
}

Strip result_of(State state) { return state.low; }
