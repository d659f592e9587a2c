// Solves a real system of up to eight unknowns in one call, for one column of b. It balances the matrix, inverts it by
// Gauss-Jordan elimination, and refines the solution until each equation holds to the rounding of its own terms.
// Whatever it cannot vouch for is NaN, and the host then takes the general way, which also says what is wrong.

// Half of row i. The identity pads a smaller matrix, and what is outside an input reads as zero.
Strip row_part(int m, int i, int part) {
    return i < a_shape.y ? a_strip(m, i, part) : Strip(equal(4 * part + ivec4(0, 1, 2, 3), ivec4(i)));
}

Real largest_of(Strip x) { return max(max(x.x, x.y), max(x.z, x.w)); }
Real shrinking(Real x) { return power_of_two(BIAS - clamp(biased_exponent(x), 1, 2 * BIAS - 1)); }
Strip shrinking(Strip x) { return Strip(shrinking(x.x), shrinking(x.y), shrinking(x.z), shrinking(x.w)); }

FOUR_STRIPS without_first(FOUR_STRIPS x) {
    return FOUR_STRIPS(x[0].yzw, x[1].x, x[1].yzw, x[2].x, x[2].yzw, x[3].x, x[3].yzw, 0.0);
}

// A loop over the rows, written out. NVIDIA's compiler would keep an array that a loop indexes in memory, as floats.
// clang-format off
#define ROW(number, statements) { const int i = number; statements }
#define LATER_ROWS(s) ROW(1, s) ROW(2, s) ROW(3, s) ROW(4, s) ROW(5, s) ROW(6, s) ROW(7, s)
#define EACH_ROW(s) ROW(0, s) LATER_ROWS(s)

void kernel(int m, int column, out Strip low, out Strip high) {
    // The first two strips of rows[i] are those of the matrix, and the others those of the identity.
    FOUR_STRIPS rows[8];
    Real row_scales[8];
    Strip low_peaks = Strip(0), high_peaks = Strip(0);
    EACH_ROW(
        Strip left = row_part(m, i, 0);
        Strip right = row_part(m, i, 1);
        row_scales[i] = shrinking(largest_of(max(abs(left), abs(right))));
        rows[i] = FOUR_STRIPS(row_scales[i] * left, row_scales[i] * right, Strip(equal(ivec4(0, 1, 2, 3), ivec4(i))),
                              Strip(equal(ivec4(4, 5, 6, 7), ivec4(i))));
        low_peaks = max(low_peaks, abs(rows[i][0]));
        high_peaks = max(high_peaks, abs(rows[i][1]));
    )
    Strip low_scales = shrinking(low_peaks), high_scales = shrinking(high_peaks);
    Strip low_squares = Strip(0), high_squares = Strip(0);
    EACH_ROW(
        rows[i][0] *= low_scales;
        rows[i][1] *= high_scales;
        low_squares += rows[i][0] * rows[i][0];
        high_squares += rows[i][1] * rows[i][1];
    )

    // Each step moves the rows up and their elements to the left. So the pivot is always in the first place, no index
    // depends on k, and all stays in registers. At the end the inverse is where the matrix was.
    for (int k = 0; k < 8; ++k) {
        FOUR_STRIPS pivot_row = rows[0];
        LATER_ROWS(
            FOUR_STRIPS other = rows[i];
            bool swap = i < 8 - k && abs(other[0].x) > abs(pivot_row[0].x);
            rows[i] = swap ? pivot_row : other;
            pivot_row = swap ? other : pivot_row;
        )
        pivot_row = without_first(pivot_row) * tx_divide(Real(1), pivot_row[0].x);
        LATER_ROWS(rows[i - 1] = without_first(rows[i]) - rows[i][0].x * pivot_row;)
        rows[7] = pivot_row;
    }

    // The condition number, as linalg/solve.cpp measures it.
    Real inverse_squares = 0.0;
    EACH_ROW(inverse_squares += dot(rows[i][0], rows[i][0]) + dot(rows[i][1], rows[i][1]);)
    Real condition_squared = inverse_squares * largest_of(max(low_squares, high_squares));
    bool regular = tx_isfinite(condition_squared) && condition_squared < worst_condition * worst_condition;

    low = Strip(0), high = Strip(0);
    bool holds = false;
    for (int attempt = 0; attempt < 12 && regular; ++attempt) {
        Strip misfits[2], changes[2];
        holds = attempt > 1; // A product with the inverse always needs one refinement.
        EACH_ROW(
            precise Strip left = row_part(m, i, 0) * low;
            precise Strip right = row_part(m, i, 1) * high;
            precise Strip both = left + right;
            precise Real misfit = b(m, i, column) - ((both.x + both.y) + (both.z + both.w));
            Real terms = dot(abs(left) + abs(right), Strip(1)) + abs(b(m, i, column));
            holds = holds && tx_isfinite(terms) && abs(misfit) <= 8.0 * EPSILON * terms;
            misfits[i / 4][i % 4] = tx_multiply(misfit, row_scales[i]);
        )
        if (holds) break;
        EACH_ROW(changes[i / 4][i % 4] = dot(rows[i][0], misfits[0]) + dot(rows[i][1], misfits[1]);)
        low += low_scales * changes[0], high += high_scales * changes[1];
    }
    if (!holds) low.x = Real(uintBitsToFloat(0x7fc00000u));
}
