// Scaling a system's rows and columns, and iterative refinement of its solution.
#include <texelate/linalg/common.hpp>

namespace tx::linalg::detail {
namespace {

/// Each round gains about seven digits, or reaches a part of b that is 10^38 times smaller.
constexpr int most_refinements = 10;

/// The exponent of each element, with zero far below the others. The scales are worked out on these, since scaling the
/// elements step by step could flush them to zero on the way.
Floats exponents_of(const Floats& x) { return maximum(floor(log2(abs(x.evaluate()))), -1000).evaluate(); }

/// x times 2^shift, with subnormal elements and results as zero.
Floats shifted_by(const Floats& x, const Floats& exponents, const Floats& shift) {
    return where(minimum(exponents, exponents + shift.evaluate()) < -126, 0, scaled(x, shift)).evaluate();
}

Floats peak(const Floats& x, int axis) { return max(x, {.axis = axis, .keepdims = true}).evaluate(); }

} // namespace

Balanced::Balanced(const Floats& a) : original(a.evaluate()) {
    const Floats exponents = exponents_of(a);
    rows = peak(exponents, 1);
    columns = peak(exponents - rows, 0);
    matrix = shifted_by(a, exponents, -rows - columns);
}

Floats Balanced::solve(std::string_view operation, const Floats& b, const DirectSolver& solve_balanced) const {
    const auto solve_once = [&](const Floats& rhs) {
        const Floats exponents = exponents_of(rhs);
        const Floats size = peak(exponents - rows, 0);
        return scaled(solve_balanced(shifted_by(rhs, exponents, -rows - size)), size - transpose(columns)).evaluate();
    };
    Floats x = finite_result(operation, solve_once(b));
    const double tolerance = epsilon * (8 + std::sqrt(static_cast<double>(b.shape()[0])));
    // Whatever is below float32's range counts as right.
    const double least = least_normal * static_cast<double>(b.shape()[0] + 1) / tolerance;
    std::int64_t wrong_before = 2 * b.size();
    for (int round = 0;; ++round) {
        // How well each equation holds (Oettli and Prager's componentwise backward error).
        const Floats residual = (b - matmul(original, x).evaluate()).evaluate();
        const Floats products = matmul(abs(original).evaluate(), (abs(x) + least).evaluate()).evaluate();
        const Floats terms = (products + abs(b) + least).evaluate();
        // An equation whose terms overflow cannot be judged, and compares as false.
        const Array<bool> fails = (abs(residual) > tolerance * terms).evaluate();
        const std::int64_t wrong = count_nonzero(fails).item();
        if (wrong == 0) return x;
        // An equation whose true terms are all zero holds only noise, which shrinks but never looks right.
        if (4 * wrong > 3 * wrong_before && !any(fails && b != 0).item()) return x;
        if (round == most_refinements) {
            if (!any(minimum(abs(residual), abs(b)) > 1e-3f * terms).item()) return x;
            throw LinAlgError(concat(operation, ": refinement leaves a large residual, as the scales within the ",
                                     "system are too far apart for float32"));
        }
        wrong_before = wrong;
        // Without the equations that hold, whose rounding could be far larger, the others set the scale.
        x = finite_result(operation, x + solve_once(where(fails, residual, 0).evaluate()));
    }
}

} // namespace tx::linalg::detail
