#include <texelate/linalg/rotations.hpp>

namespace tx::linalg::detail {
namespace {

constexpr int most_sweeps = 60;

/// The tolerance for an element off the diagonal goes by the product of these for its row and column. That keeps small
/// eigenvalues accurate; the floor stops the chase after those that are zero.
Floats tolerance_scale(const Floats& diagonal) { return maximum(sqrt(abs(diagonal)), 1e-9f); }

} // namespace

Rotations::Rotations(const Ints& partner, const Floats& diagonal, const Floats& coupling) : partner_(partner) {
    evaluate(diagonal, coupling);
    const Ints self = arange(partner.context(), partner.size());
    // Both rows of a pair work out the angle, from the very same numbers, and get opposite signs.
    const Floats twice_coupling = coupling + pick(coupling, partner);
    const Floats other = pick(diagonal, partner);
    const Floats gap = other - diagonal;
    const Floats side = where(gap > 0 || (gap == 0 && self < partner), 1.0f, -1.0f);
    const Array<bool> worthwhile =
        abs(twice_coupling) > 2 * epsilon * (tolerance_scale(diagonal) * tolerance_scale(other));
    const Floats tangent =
        where(worthwhile && self != partner, side * twice_coupling / (abs(gap) + hypot(gap, twice_coupling)), 0)
            .evaluate();
    const Floats secant = sqrt(1 + tangent * tangent);
    sine_ = (tangent / secant).evaluate();
    half_tangent_ = (tangent / (1 + secant)).evaluate();
}

Floats Rotations::operator()(const Floats& a, int axis) const {
    // cos * a - sin * b, as a correction to a. The cosine of a small angle would round to 1 and stretch the rows.
    return (a - expand_dims(sine_, 1 - axis) * (pick(a, partner_, axis) + expand_dims(half_tangent_, 1 - axis) * a))
        .evaluate();
}

void sweep_until_diagonal(std::string_view operation, const std::function<Floats()>& symmetric,
                          const std::function<void(const Ints&)>& round) {
    for (int sweep = 0;; ++sweep) {
        const Floats a = symmetric().evaluate();
        const Floats sizes = tolerance_scale(diagonal(a)).evaluate();
        const Array<bool> small = abs(a) <= 4 * epsilon * (expand_dims(sizes, 1) * sizes);
        if (all(small || row_numbers(a) == column_numbers(a)).item()) return;
        if (sweep == most_sweeps)
            throw ConvergenceError(concat(operation, ": no convergence after ", most_sweeps, " sweeps"));

        // In round r the partners are the rows whose numbers add up to r, modulo n, so every pair meets once.
        const std::int64_t n = a.shape()[0];
        const Ints self = arange(a.context(), n);
        for (std::int64_t r = 0; r < n; ++r) round(where(self <= r, r - self, r + n - self).evaluate());
    }
}

} // namespace tx::linalg::detail
