// What LU gives: solutions, inverses and determinants.
#include <texelate/linalg/common.hpp>

#include <numbers>

namespace tx::linalg {

using detail::Floats;

namespace detail {
namespace {

/// Rounding leaves a singular matrix with an estimated condition number above this, rather than an infinite one.
constexpr double worst_condition = 0.25 / epsilon;

/// Solves for the columns of b, and refuses a matrix that is singular to working precision.
Floats checked_solve(std::string_view operation, const Floats& a, const Floats& b) {
    const std::int64_t n = a.shape()[0];
    const std::int64_t count = b.shape()[1];
    if (n == 0) return b;
    const Balanced balanced(finite_input(operation, a));
    const PackedLu packed = packed_lu(balanced.matrix);
    expect_pivots(operation, finite_result(operation, packed.factors));

    const Floats x = balanced.solve(b, [&](const Floats& rhs) {
        // A few random columns ride along. The mean square length of their solutions estimates |inverse|^2.
        constexpr int probes = 4;
        const Floats noise = random_normal(a.context(), {n, probes}, 1).evaluate();
        const Floats both = concatenate({pick(rhs, packed.permutation), noise}, 1);
        const Floats y = substitute(packed.factors, substitute_unit(packed.factors, both), false);
        const double inverse_norm = norm(slice(y, {{}, {count}}).evaluate()).item() / std::sqrt(double{probes});
        const double condition = inverse_norm * max(norm(balanced.matrix, {.axis = 0})).item();
        if (!(condition < worst_condition))
            throw SingularMatrixError(
                concat(operation, ": the matrix is singular to float32's precision (its condition ", "number is above ",
                       std::lround(worst_condition), "); lstsq and lu_solve accept it"));
        return slice(y, {{}, {0, count}}).evaluate();
    });
    return finite_result(operation, x);
}

} // namespace
} // namespace detail

Floats solve(const Floats& a, const Floats& b) {
    detail::expect_square("solve", a);
    const auto scope = a.context().scope();
    return reshape(detail::checked_solve("solve", a, detail::right_hand_side("solve", a, b)), b.shape());
}

Floats inv(const Floats& a) {
    detail::expect_square("inv", a);
    const auto scope = a.context().scope();
    return detail::checked_solve("inv", a, eye(a.context(), a.shape()[0]).evaluate());
}

Floats lu_solve(const Lu& factors, const Floats& b) {
    constexpr std::string_view name = "lu_solve";
    detail::expect_square(name, factors.l);
    if (factors.u.shape() != factors.l.shape() || factors.permutation.shape() != Shape{factors.l.shape()[0]})
        throw ShapeError(concat(name, ": needs the factors of a square matrix, but their shapes are ",
                                factors.permutation.shape(), ", ", factors.l.shape(), " and ", factors.u.shape()));
    const auto scope = b.context().scope();
    const Floats rhs = take(detail::right_hand_side(name, factors.l, b), factors.permutation, {.axis = 0});
    const Floats y = solve_triangular(factors.l, rhs, {.lower = true, .unit_diagonal = true});
    return reshape(solve_triangular(factors.u, y), b.shape());
}

Slogdet slogdet(const Floats& a) {
    detail::expect_square("det", a);
    if (a.size() == 0) return {1, 0};
    const auto scope = a.context().scope();
    const detail::Balanced balanced(detail::finite_input("det", a));
    const detail::PackedLu packed = detail::packed_lu(balanced.matrix);
    const Floats pivots = diagonal(detail::finite_result("det", packed.factors)).evaluate();
    if (any(pivots == 0).item()) return {0, -std::numeric_limits<double>::infinity()};

    // Each negative pivot flips the sign, and so does each pair of rows that is out of order.
    const auto& order = packed.permutation;
    const auto crossed = detail::row_numbers(a) < detail::column_numbers(a) && expand_dims(order, 1) > order;
    const std::int64_t flips = count_nonzero(crossed).item() + count_nonzero(pivots < 0).item();

    // The powers of two add up exactly, so only the logarithms of numbers near 1 are rounded.
    const Floats powers = round(log2(abs(pivots))).evaluate();
    const Floats all_powers = powers + reshape(balanced.rows, {-1}) + reshape(balanced.columns, {-1});
    const double whole = static_cast<double>(sum(all_powers.astype<std::int32_t>()).item());
    const double rest = sum(log(detail::scaled(abs(pivots), -powers))).item();
    return {flips % 2 == 0 ? 1.0 : -1.0, whole * std::numbers::ln2 + rest};
}

double det(const Floats& a) {
    const Slogdet parts = slogdet(a);
    return parts.sign * std::exp(parts.logabsdet);
}

} // namespace tx::linalg
