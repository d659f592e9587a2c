// Where a quantile lies among n sorted values: between two places, with a share of the way from one to the other.
// `method` is a QuantileMethod. Hyndman and Fan's continuous ones differ only in `alpha` and `beta`.
const int LINEAR = 0, LOWER = 1, HIGHER = 2, NEAREST = 3, MIDPOINT = 4;
const int INVERTED_CDF = 5, AVERAGED_INVERTED_CDF = 6, CLOSEST_OBSERVATION = 7;

void kernel(int row, int k, out int below, out int above, out Real share) {
    int n = counts(row);
    // At a whole number the next place counts, so each step must round as numpy's does.
    precise Real place = tx_multiply(Real(method <= MIDPOINT ? n - 1 : n), q(k));
    if (method > CLOSEST_OBSERVATION) place += alpha + tx_multiply(q(k), 1.0 - alpha - beta);
    if (method > MIDPOINT) place -= 1.0;
    if (method == CLOSEST_OBSERVATION) place -= 0.5;
    int cell = int(floor(place));
    share = place - floor(place);
    bool between = share > 0.0, odd = (cell & 1) != 0;
    if (method == MIDPOINT) share = between ? 0.5 : 0.0;
    if (method == AVERAGED_INVERTED_CDF) share = between ? 1.0 : 0.5;
    if (method == HIGHER || method == INVERTED_CDF) cell += int(between);
    if (method == NEAREST) cell += int(share > 0.5 || (share == 0.5 && odd));
    if (method == CLOSEST_OBSERVATION) cell += int(between || !odd);
    below = max(min(cell, n - 1), 0), above = max(min(cell + 1, n - 1), 0);
}
