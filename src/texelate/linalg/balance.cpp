// Scaling a system's rows and columns, and iterative refinement of its solution.
#include <texelate/linalg/common.hpp>

namespace tx::linalg::detail {
namespace {

/// Each round gains nearly all the digits of the type, or reaches a part of b that is smaller by half of its range.
constexpr int most_refinements = 10;

/// x times 2^shift, with subnormal elements and results as zero. The scales are worked out on the exponents, since
/// scaling the elements step by step could flush them to zero on the way.
AnyArray shifted_by(const AnyArray& x, const AnyArray& exponents, const AnyArray& shift) {
    return where(minimum(exponents, exponents + shift) < Precision(x).least_exponent, 0, scaled(x, shift));
}

} // namespace

Balanced::Balanced(const AnyArray& a) : original(a) {
    const AnyArray exponents = exponents_of(a);
    rows = max(exponents, along(2));
    columns = max(exponents - rows, along(1));
    matrix = shifted_by(a, exponents, -rows - columns);
}

AnyArray Balanced::solve(const Job& job, const AnyArray& b, const DirectSolver& solve_balanced) const {
    const auto solve_once = [&](const AnyArray& rhs) {
        const AnyArray exponents = exponents_of(stored(rhs));
        const AnyArray size = max(exponents - rows, along(1));
        return scaled(solve_balanced(shifted_by(rhs, exponents, -rows - size)), size - matrix_transpose(columns));
    };
    AnyArray x = job.checked(solve_once(b));
    const Precision precision(b);
    const auto n = static_cast<double>(b.shape()[1]);
    const double tolerance = precision.epsilon * (8 + std::sqrt(n));
    // Whatever is below the range of the type counts as right.
    const double least = precision.least_normal * (n + 1) / tolerance;
    AnyArray wrong_before;
    for (int refinement = 0;; ++refinement) {
        // How well each equation holds (Oettli and Prager's componentwise backward error).
        const AnyArray residual = b - times(original, x);
        const AnyArray terms = times(abs(original), abs(x) + least) + abs(b) + least;
        // An equation whose terms overflow cannot be judged, and compares as false.
        AnyArray fails = abs(residual) > tolerance * terms;
        if (!holds_any(fails)) return x;
        // An equation whose true terms are all zero holds only noise, which shrinks but never looks right.
        const AnyArray wrong = sum(astype(fails, DType::float32), each_matrix());
        if (refinement > 0) {
            fails = fails && (4 * wrong <= 3 * wrong_before || any(fails && b != 0, each_matrix()));
            if (!holds_any(fails)) return x;
        }
        if (refinement == most_refinements) {
            job.refuse<LinAlgError>(minimum(abs(residual), abs(b)) > 3 * std::sqrt(precision.epsilon) * terms,
                                    "refinement leaves a large residual, as the scales within the system are too far ",
                                    "apart for ", precision.dtype);
            return x;
        }
        wrong_before = wrong;
        // Without the equations that hold, whose rounding could be far larger, the others set the scale.
        x = job.checked(x + solve_once(where(fails, residual, 0)));
    }
}

} // namespace tx::linalg::detail
