// Triangular systems, by substitution in small blocks and matrix products between them.
#include <texelate/linalg/common.hpp>
#include <texelate/linalg/kernels.hpp>

namespace tx::linalg {
namespace {

/// substitute_unit for a few rows.
AnyArray substitute_block(const Job& job, const AnyArray& l, const AnyArray& b) {
    static const TypedKernel kernel("substitute");
    const std::int64_t rows = b.shape()[1], columns = b.shape()[2];
    // A kernel can read only a few pages, and each column is a system of its own.
    if (rows * columns > b.context().limits().page_elements()) {
        const AnyArray left = substitute_block(job, l, block(b, {}, {0, columns / 2}));
        return concatenate({left, substitute_block(job, l, block(b, {}, {columns / 2}))}, 2);
    }
    const AnyArray strips = to_strips(l);
    const auto step = [&](const AnyArray& x, const AnyArray& k) {
        return kernel(x.dtype(), {x.shape()[0], rows, x.shape()[2]}, {{"l", strips}, {"x", x}, {"k", k}})[0];
    };
    return stored(step_through(job, b, ceil_div(rows - 1, 4), step));
}

} // namespace

AnyArray detail::substitute_unit(const Job& job, const AnyArray& l, const AnyArray& b) {
    if (factor::takes(l) && factor::takes(b)) return factor::substitute(l, b, job.poller());
    dynamic::evaluate({l, b});
    const std::int64_t n = l.shape()[1];
    if (n <= panel_width) return substitute_block(job, l, b);
    const Slice first{0, round_up(n / 2, panel_width)};
    const Slice second{first.stop};
    const AnyArray top = substitute_unit(job, block(l, first, first), block(b, first));
    const AnyArray rest = block(b, second) - times(block(l, second, first), top);
    return stored(concatenate({top, substitute_unit(job, block(l, second, second), rest)}, 1));
}

AnyArray detail::substitute(const Job& job, const AnyArray& t, const AnyArray& b, bool lower) {
    // An upper triangle is a lower one read backwards, and dividing its columns by the diagonal makes that ones.
    const Slice order{.step = lower ? 1 : -1};
    const AnyArray l = block(t, order, order);
    const AnyArray pivots = diagonal(l);
    const AnyArray x = substitute_unit(job, l / expand_dims(pivots, 1), block(b, order)) / expand_dims(pivots, 2);
    return block(x, order);
}

void detail::expect_pivots(const Job& job, const AnyArray& t) {
    if (const auto zero = job.first_set(diagonal(t) == 0))
        throw SingularMatrixError(
            concat(zero->opening, "the matrix is singular, as pivot ", zero->place, " (from 0) is zero"));
}

AnyArray detail::refined_substitution(const Job& job, const AnyArray& t, const AnyArray& b, bool lower) {
    expect_pivots(job, t);
    if (b.size() == 0) return b;
    const Balanced balanced(t);
    return balanced.solve(job, b, [&](const AnyArray& rhs) { return substitute(job, balanced.matrix, rhs, lower); });
}

AnyArray solve_triangular(const AnyArray& a, const AnyArray& b, const TriangularOptions& options,
                          const Control& control) {
    expect_squares("solve_triangular", a.shape());
    Job job("solve_triangular", a, control, b);
    const AnyArray columns = job.columns();
    AnyArray t = job.matrices(options.lower ? tril(a) : triu(a));
    if (options.unit_diagonal) t = where(row_numbers(t) == column_numbers(t), 1, t);
    t = job.finite(options.transpose ? matrix_transpose(t) : t);
    return job.solution(refined_substitution(job, t, columns, options.lower != options.transpose));
}

} // namespace tx::linalg
