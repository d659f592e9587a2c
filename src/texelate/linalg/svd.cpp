// The singular value decomposition: QR down to a square, then one-sided Jacobi rotations until its rows are orthogonal.
#include <texelate/linalg/common.hpp>
#include <texelate/ops/sort/sort.hpp>

namespace tx::linalg {

using detail::Floats;

namespace detail {
namespace {

/// For a matrix that is not wide. With no columns wanted in u, it gives only s.
Svd tall_svd(std::string_view operation, const Floats& a, std::int64_t u_columns) {
    const Context gpu = a.context();
    const std::int64_t n = a.shape()[1];
    const bool with_vectors = u_columns > 0;
    if (n == 0) return {eye(gpu, a.shape()[0], u_columns), zeros(gpu, {0}), zeros(gpu, {0, 0})};
    const Floats exponent = reshape(largest_exponent(finite_input(operation, a)), {});
    const Qr reduced = householder_qr(scaled(a, -exponent), u_columns);

    // Then r = turns^T rows.
    const auto [rows, turns] = rotate_until_diagonal(operation, slice(reduced.r, {{0, n}}), Sides::rows, with_vectors);
    const Floats lengths = norm(rows, {.axis = 1}).evaluate();
    const Ints order = argsort((-lengths).evaluate()).evaluate();
    const Floats s = finite_result(operation, scaled(pick(lengths, order), exponent));
    if (!with_vectors) return {{}, s, {}};

    // QR normalises the rows, and also puts orthogonal directions in place of those that are zero.
    const Floats v = householder_qr(transpose(pick(rows, order)), n).q;
    Floats u = reduced.q;
    u.assign({{}, {0, n}}, pairwise(slice(u, {{}, {0, n}}), pick(turns, order)));
    return {u, s, transpose(v).evaluate()};
}

} // namespace
} // namespace detail

Svd svd(const Floats& a, Factors factors) {
    detail::expect_matrix("svd", a);
    const auto scope = a.context().scope();
    const bool wide = a.shape()[0] < a.shape()[1];
    const Floats tall = wide ? transpose(a) : a;
    const Svd result = detail::tall_svd("svd", tall, tall.shape()[factors == Factors::complete ? 0 : 1]);
    return wide ? Svd{transpose(result.vh).evaluate(), result.s, transpose(result.u).evaluate()} : result;
}

Floats svdvals(const Floats& a) {
    detail::expect_matrix("svdvals", a);
    const auto scope = a.context().scope();
    return detail::tall_svd("svdvals", a.shape()[0] < a.shape()[1] ? transpose(a) : a, 0).s;
}

} // namespace tx::linalg
