// Triangular systems, by substitution in small blocks and matrix products between them.
#include <texelate/linalg/kernels.hpp>

namespace tx::linalg {
namespace {

/// substitute_unit for a few rows.
Floats substitute_block(const Floats& l, const Floats& b) {
    static const Kernel<float> kernel = linalg_kernel("substitute");
    const std::int64_t columns = b.shape()[1];
    // A kernel can read only a few pages, and each column is a system of its own.
    if (b.size() > b.context().limits().page_elements()) {
        const Floats left = substitute_block(l, slice(b, {{}, {0, columns / 2}}));
        return concatenate({left, substitute_block(l, slice(b, {{}, {columns / 2}}))}, 1).evaluate();
    }
    const Floats quads = to_quads(l).evaluate();
    const auto step = [&](const Floats& x, const Ints& block) {
        return kernel({x.shape()[0], x.shape()[1]}, {{"l", quads}, {"x", x}, {"block", block}});
    };
    return step_through(b, ceil_div(b.shape()[0] - 1, 4), step).evaluate();
}

} // namespace

Floats detail::substitute_unit(const Floats& l, const Floats& b) {
    evaluate(l, b);
    const std::int64_t n = l.shape()[0];
    if (n <= panel_width) return substitute_block(l, b);
    const Slice first{0, round_up(n / 2, panel_width)};
    const Slice second{first.stop};
    const Floats top = substitute_unit(slice(l, {first, first}), slice(b, {first}));
    const Floats rest = slice(b, {second}) - matmul(slice(l, {second, first}), top);
    return concatenate({top, substitute_unit(slice(l, {second, second}), rest)}).evaluate();
}

Floats detail::substitute(const Floats& t, const Floats& b, bool lower) {
    // An upper triangle is a lower one read backwards, and dividing its columns by the diagonal makes that ones.
    const Slice order{.step = lower ? 1 : -1};
    const Floats l = slice(t, {order, order}).evaluate();
    const Floats pivots = diagonal(l).evaluate();
    const Floats x = substitute_unit(l / pivots, slice(b, {order})) / expand_dims(pivots, 1);
    return slice(x.evaluate(), {order}).evaluate();
}

void detail::expect_pivots(std::string_view operation, const Floats& t) {
    const Array<bool> zero = diagonal(t) == 0;
    if (any(zero).item())
        throw SingularMatrixError(
            concat(operation, ": the matrix is singular, as pivot ", argmax(zero).item(), " (from 0) is zero"));
}

Floats solve_triangular(const Floats& a, const Floats& b, const TriangularOptions& options) {
    constexpr std::string_view name = "solve_triangular";
    const auto scope = scope_for_square(name, a);
    const Floats columns = right_hand_side(name, a, b);

    Floats t = options.lower ? tril(a) : triu(a);
    if (options.unit_diagonal) t = where(row_numbers(t) == column_numbers(t), 1, t);
    t = finite_input(name, options.transpose ? transpose(t) : t);
    expect_pivots(name, t);
    if (b.size() == 0) return b;

    const Balanced balanced(t);
    const Floats x = balanced.solve(name, columns, [&](const Floats& rhs) {
        return substitute(balanced.matrix, rhs, options.lower != options.transpose);
    });
    return reshape(x, b.shape());
}

} // namespace tx::linalg
