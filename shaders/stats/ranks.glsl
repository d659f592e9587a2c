// Where a quantile lies among n sorted values: between two places, with a share of the way from one to the other.
// `method` is a QuantileMethod. Hyndman and Fan's continuous ones differ only in `alpha` and `beta`.
const int LINEAR = 0, LOWER = 1, HIGHER = 2, NEAREST = 3, MIDPOINT = 4;
const int INVERTED_CDF = 5, AVERAGED_INVERTED_CDF = 6, CLOSEST_OBSERVATION = 7;

void kernel(int row, int k, out int below, out int above, out Real share) {
    int n = counts(row);
    precise Real place = method <= MIDPOINT              ? Real(n - 1) * q(k)
                         : method == CLOSEST_OBSERVATION ? Real(n) * q(k) - 1.0 - 0.5
                         : method < CLOSEST_OBSERVATION  ? Real(n) * q(k) - 1.0
                                                         : Real(n) * q(k) + (alpha + q(k) * (1.0 - alpha - beta)) - 1.0;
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
