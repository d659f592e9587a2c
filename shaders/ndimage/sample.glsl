// A spline of order 0, 1 or 3 at points with RANK coordinates, which are of the type Place. TAPS is the order plus one,
// and READ(plane, places) is an element of x. `margin` elements have been added at both ends of each axis.

// A coordinate beyond the ends, brought near them. A tie is rounded after this, so the direction matters.
Place folded(Place c, int n) {
    Place last = Place(n - 1);
    if (c >= 0.0 && c <= last) return c;
    if (mode == NEAREST || mode == CONSTANT || mode == GRID_CONSTANT) return clamp(c, Place(-3), last + 3.0);
    if (n == 1) return Place(0);
    Place period = Place(mode == MIRROR ? 2 * n - 2 : mode == REFLECT ? 2 * n : mode == WRAP ? n - 1 : n);
    Place far = abs(c) - Place(mode == GRID_WRAP && c < 0.0), rest = abs(c) - period * floor(max(far, 0.0) / period);
    if (far >= period && rest >= period + Place(far < abs(c))) rest -= period;
    rest = clamp(rest, Place(0), period + 1.0);
    if (mode == WRAP || mode == GRID_WRAP) return c < 0.0 ? period - rest : rest;
    if (mode == MIRROR) return (c < 0.0 ? rest >= last : rest >= Place(n)) ? period - rest : rest;
    if (c < 0.0) return rest > Place(n) ? period - rest : rest - 1.0;
    return rest >= Place(n) ? period - rest - 1.0 : rest;
}

Real weight_of(int tap, Real share) {
    if (TAPS <= 2) return TAPS == 1 ? Real(1) : tap == 0 ? 1.0 - share : share;
    Real t = tap < 2 ? 1.0 - share : share;
    return (tap == 0 || tap == 3 ? t * t * t : 1.0 + 3.0 * t * (1.0 + t * (1.0 - t))) * (Real(1) / Real(6));
}

// NVIDIA's compiler cannot index a dvec4 by a variable.
Place coordinate_of(int row, int column, int axis) {
    Place4 four = starts_vec4(row, axis / 4) + steps_vec4(column, axis / 4);
    return axis % 4 == 0 ? four.x : axis % 4 == 1 ? four.y : axis % 4 == 2 ? four.z : four.w;
}

Real kernel(int plane, int row, int column) {
    int rule = mode == CONSTANT || mode == WRAP ? MIRROR : mode, places[RANK * TAPS];
    Kept weights[RANK * TAPS];
    bool inside = true;
    for (int axis = 0; axis < RANK; ++axis) {
        int n = x_shape[axis + 1];
        Place c = coordinate_of(row, column, axis) + Place(margin);
        inside = inside && !tx_isnan(c) && (mode != CONSTANT || (c >= 0.0 && c <= Place(n - 1)));
        c = inside ? folded(c, n) : Place(0);
        Place cell = floor(c);
        int first = int(cell) + (TAPS == 1 ? int(c - cell >= 0.5) : 1 - TAPS / 2);
        for (int tap = 0; tap < TAPS; ++tap) {
            places[axis * TAPS + tap] = repeated(first + tap, n, rule);
            weights[axis * TAPS + tap] = kept(weight_of(tap, Real(c - cell)));
        }
    }
    Real total = 0.0;
    for (int corner = 0; corner < 1 << RANK * (TAPS / 2); ++corner) {
        int at[RANK];
        Real weight = 1.0;
        bool constant = false;
        for (int axis = 0; axis < RANK; ++axis) {
            int tap = axis * TAPS + (corner >> (RANK - 1 - axis) * (TAPS / 2) & TAPS - 1);
            at[axis] = places[tap], weight *= reopened(weights[tap]), constant = constant || at[axis] < 0;
        }
        total += weight * (constant ? Real(cval) : READ(plane, at));
    }
    return inside ? total : Real(cval);
}
