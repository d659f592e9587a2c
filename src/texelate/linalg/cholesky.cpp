#include <texelate/linalg/common.hpp>
#include <texelate/linalg/kernels.hpp>

namespace tx::linalg {
namespace {

AnyArray finish_column(const AnyArray& panel, const AnyArray& k) {
    static const TypedKernel step("cholesky_step");
    return over_rows(step, panel, {{"k", k}});
}

/// The first few columns of the factor.
AnyArray next_panel(const Job& job, const AnyArray& rest) {
    const std::int64_t n = rest.shape()[1];
    const Slice wide{0, std::min(n, factor::quick_rows)};
    if (!factor::takes(block(rest, wide, wide))) {
        const std::int64_t width = std::min(n, panel_width);
        return step_through(job, block(rest, {}, {0, width}), width, finish_column);
    }
    const AnyArray top = factor::cholesky(block(rest, wide, wide), job.poller());
    if (n <= factor::quick_rows) return top;
    const AnyArray below = substitute(job, top, adjoint(block(rest, {wide.stop}, wide)), true);
    return stored(concatenate({top, adjoint(below)}, 1));
}

} // namespace

AnyArray cholesky(const AnyArray& a, const Control& control) {
    expect_squares("cholesky", a.shape());
    Job job("cholesky", a, control);
    const std::int64_t n = a.shape()[-1];
    const AnyArray lower = job.finite(hermitian_triangle(job.matrices(a)));
    // Scaling both sides brings the diagonal near 1 and keeps the symmetry.
    const AnyArray roots = floor(own_exponents(diagonal(lower)) * 0.5);
    const AnyArray down = expand_dims(roots, 2);

    AnyArray rest = stored(scaled(scaled(lower, -down), -expand_dims(roots, 1)));
    AnyArray l = rest;
    for (std::int64_t start = 0, width = 0; start < n; start += width) {
        const AnyArray panel = next_panel(job, rest);
        width = panel.shape()[2];
        if (width == n) l = panel;
        if (width < n) assign(l, {{}, {start}, {start, start + width}}, panel);
        if (start + width == n) break;
        const AnyArray below = block(panel, {width});
        rest = stored(block(rest, {width}, {width}) - times_adjoint(below, below));
        job.poll(rest);
    }

    // A bad pivot spoils only later columns, so one look at the end finds the first.
    if (const auto failed = job.first_set(!(real(diagonal(l)) > 0)))
        throw NotPositiveDefiniteError(concat(failed->opening,
                                              "the matrix is not positive definite, as its leading minor of order ",
                                              failed->place + 1, " is not positive"));
    return job.shaped(tril(job.marked(scaled(l, down))));
}

} // namespace tx::linalg
