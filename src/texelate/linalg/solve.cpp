// What LU gives: solutions, inverses and determinants.
#include <texelate/linalg/common.hpp>

#include <numbers>

namespace tx::linalg {
namespace {

/// Rounding leaves a singular matrix with an estimated condition number above this, rather than an infinite one.
constexpr double worst_condition = 0.25 / epsilon;

/// Whether elimination made the elements of a balanced matrix so large that its rounding swamps the small ones. They
/// can double with each column, but in a random matrix they stay below about n^(2/3).
bool has_grown(const PackedLu& packed) {
    const auto limit = static_cast<float>(64 + packed.factors.shape()[0]);
    return !all(abs(packed.factors) <= limit).item();
}

/// Factors a balanced matrix: by LU, or where that grows by QR, which cannot.
DirectSolver factored(std::string_view operation, const Floats& a) {
    const PackedLu packed = packed_lu(a);
    if (has_grown(packed)) {
        return [factors = householder_qr(a, a.shape()[0])](const Floats& b) {
            return substitute(factors.r, matmul(factors.q, b, {.transpose_a = true}).evaluate(), false);
        };
    }
    expect_pivots(operation, packed.factors);
    return [packed](const Floats& b) {
        return substitute(packed.factors, substitute_unit(packed.factors, pick(b, packed.permutation)), false);
    };
}

/// Solves for the columns of b, and refuses a matrix that is singular to working precision.
Floats checked_solve(std::string_view operation, const Floats& a, const Floats& b) {
    const std::int64_t n = a.shape()[0];
    const std::int64_t count = b.shape()[1];
    if (n == 0) return b;
    const Balanced balanced(finite_input(operation, a));
    const DirectSolver solver = factored(operation, balanced.matrix);
    const auto solve_and_check = [&](const Floats& rhs) {
        // A few random columns ride along. The mean square length of their solutions estimates |inverse|^2.
        constexpr int probes = 4;
        const Floats y =
            solver(concatenate({rhs, random_normal(a.context(), {n, probes}, 1).evaluate()}, 1).evaluate());
        const double inverse_norm = norm(slice(y, {{}, {count}}).evaluate()).item() / std::sqrt(double{probes});
        const double condition = inverse_norm * max(norm(balanced.matrix, {.axis = 0})).item();
        if (!(condition < worst_condition))
            throw SingularMatrixError(
                concat(operation, ": the matrix is singular to float32's precision (its condition ", "number is above ",
                       std::lround(worst_condition), "); lstsq and lu_solve accept it"));
        return slice(y, {{}, {0, count}}).evaluate();
    };
    return count == 0 ? solve_and_check(b) : balanced.solve(operation, b, solve_and_check);
}

/// Throws if a column of u is far larger than that of l u, whose length a few random combinations of rows estimate.
void expect_little_growth(std::string_view operation, const Lu& factors) {
    constexpr int probes = 8;
    const std::int64_t n = factors.l.shape()[0];
    const Floats l = (tril(factors.l, -1) + eye(factors.l.context(), n)).evaluate();
    const Floats upper = triu(factors.u).evaluate();
    const Floats u = scaled(upper, -largest_exponent(upper, 0)).evaluate();
    const Floats noise = random_normal(l.context(), {probes, n}, 1).evaluate();
    const Floats lengths = norm(matmul(matmul(noise, l).evaluate(), u).evaluate(), {.axis = 0});
    if (any(lengths < std::sqrt(double{probes}) / 1024 && diagonal(u) != 0).item())
        throw LinAlgError(concat(operation,
                                 ": elimination made the elements of u over 1000 times those of the matrix, ",
                                 "so its rounding would spoil the solution; use solve"));
}

/// The determinant of a matrix with this diagonal, after its rows are put in this order.
Slogdet determinant_of(const Floats& pivots, const Ints& order) {
    if (any(abs(pivots.evaluate()) < least_normal).item()) return {0, -std::numeric_limits<double>::infinity()};

    // Each negative pivot flips the sign, and so does each pair of rows that is out of order.
    const Ints place = arange(order.context(), order.size());
    const auto crossed = expand_dims(place, 1) < place && expand_dims(order, 1) > order;
    const std::int64_t flips = count_nonzero(crossed).item() + count_nonzero(pivots < 0).item();

    // The powers of two add up exactly, so only the logarithms of numbers near 1 are rounded.
    const Floats powers = round(log2(abs(pivots))).evaluate();
    const double whole = static_cast<double>(sum(powers.astype<std::int32_t>()).item());
    const double rest = sum(log(scaled(abs(pivots), -powers))).item();
    return {flips % 2 == 0 ? 1.0 : -1.0, whole * std::numbers::ln2 + rest};
}

Slogdet determinant_of(const PackedLu& packed) {
    return determinant_of(diagonal(finite_result("det", packed.factors)), packed.permutation);
}

Slogdet balanced_determinant(const Floats& a) {
    const PackedLu packed = packed_lu(a);
    if (!has_grown(packed)) return determinant_of(packed);
    const Qr factors = householder_qr(a, a.shape()[0]);
    const Slogdet size = determinant_of(diagonal(factors.r), arange(a.context(), a.shape()[0]));
    return {size.sign * determinant_of(packed_lu(factors.q)).sign, size.logabsdet};
}

} // namespace

Floats solve(const Floats& a, const Floats& b) {
    const auto scope = scope_for_square("solve", a);
    return reshape(checked_solve("solve", a, right_hand_side("solve", a, b)), b.shape());
}

Floats inv(const Floats& a) {
    const auto scope = scope_for_square("inv", a);
    return checked_solve("inv", a, eye(a.context(), a.shape()[0]).evaluate());
}

Floats lu_solve(const Lu& factors, const Floats& b) {
    constexpr std::string_view name = "lu_solve";
    const auto scope = scope_for_square(name, factors.l);
    if (factors.u.shape() != factors.l.shape() || factors.permutation.shape() != Shape{factors.l.shape()[0]})
        throw ShapeError(concat(name, ": needs the factors of a square matrix, but their shapes are ",
                                factors.permutation.shape(), ", ", factors.l.shape(), " and ", factors.u.shape()));
    const Floats rhs = take(right_hand_side(name, factors.l, b), factors.permutation, {.axis = 0});
    expect_little_growth(name, factors);
    const Floats y = solve_triangular(factors.l, rhs, {.lower = true, .unit_diagonal = true});
    return reshape(solve_triangular(factors.u, y), b.shape());
}

Slogdet slogdet(const Floats& a) {
    const auto scope = scope_for_square("det", a);
    if (a.size() == 0) return {1, 0};
    const Balanced balanced(finite_input("det", a));
    const Slogdet parts = balanced_determinant(balanced.matrix);
    // An element that is far below the rest of both its row and its column vanishes in balancing, and may have
    // mattered.
    if (parts.sign == 0 && any(a != 0 && balanced.matrix == 0).item()) return determinant_of(packed_lu(a));
    const Floats exponents = reshape(balanced.rows, {-1}) + reshape(balanced.columns, {-1});
    const double whole = static_cast<double>(sum(exponents.astype<std::int32_t>()).item());
    return {parts.sign, parts.logabsdet + whole * std::numbers::ln2};
}

double det(const Floats& a) {
    const Slogdet parts = slogdet(a);
    return parts.sign * std::exp(parts.logabsdet);
}

} // namespace tx::linalg
