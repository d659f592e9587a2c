#include <texelate/linalg/common.hpp>

namespace tx::linalg {

using detail::Floats;

namespace detail {
namespace {

/// Factors the first few columns of a symmetric matrix. What is above the diagonal is neither read nor meaningful.
Floats cholesky_panel(Floats panel) {
    const std::int64_t width = panel.shape()[1];
    const Ints column = spread(column_numbers(panel), panel);
    panel.evaluate();
    for (std::int64_t k = 0; k < width; ++k) {
        const Floats kth = column_of(panel, k);
        const Floats down = spread(kth, panel);
        const Floats across = spread(transpose(slice(kth, {{0, width}})), panel);
        const Floats pivot = spread(row_of(kth, k), panel);
        const Floats finished = where(pivot > 0, down / sqrt(pivot), 0);
        panel = where(column > k, panel - down * (across / pivot), where(column == k, finished, panel)).evaluate();
    }
    return panel;
}

} // namespace
} // namespace detail

Floats cholesky(const Floats& a) {
    detail::expect_square("cholesky", a);
    const auto scope = a.context().scope();
    const std::int64_t n = a.shape()[0];
    const Floats lower = detail::finite_input("cholesky", tril(a));
    // Scaling both sides brings the diagonal near 1 and keeps the symmetry.
    const Floats across = floor(detail::exponent_of(diagonal(lower)) * 0.5f).evaluate();
    const Floats down = expand_dims(across, 1);

    Floats rest = detail::scaled(detail::scaled(lower, -down).evaluate(), -across).evaluate();
    Floats l = rest;
    for (std::int64_t start = 0; start < n; start += detail::panel_width) {
        const std::int64_t width = std::min(detail::panel_width, n - start);
        const Floats panel = detail::cholesky_panel(slice(rest, {{}, {0, width}}));
        l.assign({{start}, {start, start + width}}, panel);
        if (start + width == n) break;
        const Floats below = slice(panel, {{width}}).evaluate();
        rest = (slice(rest, {{width}, {width}}) - pairwise(below, below)).evaluate();
    }

    // A bad pivot spoils only later columns, so one look at the end finds the first.
    const Array<bool> failed = !(diagonal(l) > 0);
    if (any(failed).item())
        throw NotPositiveDefiniteError(concat("cholesky: the matrix is not positive definite, as its leading minor of ",
                                              "order ", argmax(failed).item() + 1, " is not positive"));
    return detail::scaled(tril(l), down).evaluate();
}

} // namespace tx::linalg
