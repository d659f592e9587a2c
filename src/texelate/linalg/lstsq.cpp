// What the SVD gives: least squares, the pseudo-inverse and the rank.
#include <texelate/linalg/common.hpp>

namespace tx::linalg {

using detail::Floats;

namespace detail {
namespace {

/// The share of the largest singular value up to which others count as zero, after checking the arguments.
double rank_cutoff(std::string_view operation, const Floats& a, std::optional<double> rtol) {
    expect_matrix(operation, a);
    if (rtol && !(*rtol >= 0)) throw ArgumentError(concat(operation, ": rtol must be 0 or more, but is ", *rtol));
    finite_input(operation, a);
    return rtol.value_or(4 * epsilon * std::sqrt(static_cast<double>(std::min(a.shape()[0], a.shape()[1]))));
}

/// 1 / s for the singular values that count and 0 for the rest, as `values` times 2^-exponent.
struct Reciprocals {
    Reciprocals(const Floats& s, double cutoff) : exponent(largest_exponent(s)) {
        const Floats near_one = scaled(s, -exponent).evaluate();
        values = s.size() == 0 ? s : where(near_one > cutoff * slice(near_one, {{0, 1}}), 1 / near_one, 0).evaluate();
    }
    std::int64_t rank() const { return count_nonzero(values).item(); }

    Floats exponent;
    Floats values;
};

} // namespace
} // namespace detail

Lstsq lstsq(const Floats& a, const Floats& b, std::optional<double> rtol) {
    const auto scope = a.context().scope();
    const double cutoff = detail::rank_cutoff("lstsq", a, rtol);
    const Floats columns = detail::right_hand_side("lstsq", a, b);
    const Svd parts = svd(a);
    const detail::Reciprocals inverse(parts.s, cutoff);

    const Floats size = detail::largest_exponent(columns, 0);
    const Floats rhs = detail::scaled(columns, -size).evaluate();
    const Floats weights = matmul(parts.u, rhs, {.transpose_a = true}) * expand_dims(inverse.values, 1);
    const Floats y = matmul(parts.vh, weights, {.transpose_a = true}).evaluate();
    const Floats x = detail::finite_result("lstsq", detail::scaled(y, size - inverse.exponent));
    const Floats misfit = (rhs - matmul(detail::scaled(a, -inverse.exponent), y)).evaluate();
    const Floats residuals = detail::scaled(norm(misfit, {.axis = 0}), reshape(size, {size.size()})).evaluate();
    if (b.rank() == 2) return {x, residuals, inverse.rank(), parts.s};
    return {reshape(x, {x.size()}), reshape(residuals, {}), inverse.rank(), parts.s};
}

Floats pinv(const Floats& a, std::optional<double> rtol) {
    const auto scope = a.context().scope();
    const double cutoff = detail::rank_cutoff("pinv", a, rtol);
    const Svd parts = svd(a);
    const detail::Reciprocals inverse(parts.s, cutoff);
    const Floats product = pairwise(transpose(parts.vh), parts.u * inverse.values);
    return detail::finite_result("pinv", detail::scaled(product, -inverse.exponent));
}

std::int64_t matrix_rank(const Floats& a, std::optional<double> rtol) {
    const double cutoff = detail::rank_cutoff("matrix_rank", a, rtol);
    return detail::Reciprocals(svdvals(a), cutoff).rank();
}

} // namespace tx::linalg
