#include <texelate/linalg/kernels.hpp>

namespace tx::linalg {
namespace {

Floats finish_column(const Floats& panel, const Ints& k) {
    static const Kernel<float> step = linalg_kernel("cholesky_step");
    return over_rows(step, panel, {{"k", k}});
}

} // namespace

Floats cholesky(const Floats& a) {
    const auto scope = scope_for_square("cholesky", a);
    const std::int64_t n = a.shape()[0];
    const Floats lower = finite_input("cholesky", tril(a));
    // Scaling both sides brings the diagonal near 1 and keeps the symmetry.
    const Floats across = floor(exponent_of(diagonal(lower)) * 0.5f).evaluate();
    const Floats down = expand_dims(across, 1);

    Floats rest = scaled(scaled(lower, -down), -across).evaluate();
    Floats l = rest;
    for (std::int64_t start = 0; start < n; start += panel_width) {
        const std::int64_t width = std::min(panel_width, n - start);
        const Floats panel = step_through(slice(rest, {{}, {0, width}}), width, finish_column);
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
    return scaled(tril(l), down).evaluate();
}

} // namespace tx::linalg
