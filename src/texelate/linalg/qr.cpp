// Householder QR. The reflections of a panel are gathered into one, which matrix products apply.
#include <texelate/linalg/common.hpp>

namespace tx::linalg {

using detail::Floats;

namespace detail {
namespace {

/// The product of a panel's reflections, I - w v^T, which acts on the rows from `start` on.
struct Reflections {
    std::int64_t start;
    Floats v;
    Floats w;
};

/// The vectors of the reflections that make a matrix of a few columns triangular, each with 1 on the diagonal.
Floats reflection_vectors(Floats panel) {
    const Ints rows = spread(row_numbers(panel), panel);
    const Ints column = column_numbers(panel);
    const Ints columns = spread(column, panel);
    panel.evaluate();
    for (std::int64_t k = 0; k < panel.shape()[1]; ++k) {
        // One reduction gives both the length of the column's tail and its products with the other columns.
        const Floats tail = where(rows > k, spread(column_of(panel, k), panel), 0);
        const Floats products = sum(tail * panel, {.axis = 0, .keepdims = true}).evaluate();
        const Floats head = column_of(row_of(panel, k), k);
        const Floats length = sqrt(head * head + column_of(products, k));
        // The column began near 1, so below this it is rounding error whose squares could vanish: drop its tail.
        const Array<bool> negligible = length < 1e-12f;
        const Floats shrink = where(negligible, 0, 1 / (head + copysign(length, head)));
        const Floats tau = where(negligible, 2, 1 + abs(head) / length);
        // Column k is to become v itself, so its weight is the factor that makes it so.
        const Floats weights = where(column == k, shrink, tau * (row_of(panel, k) + products * shrink)).evaluate();
        const Floats v = where(rows == k, 1, tail * column_of(weights, k));
        panel = where(columns > k, panel - v * weights, where(columns == k, v, panel)).evaluate();
    }
    return panel;
}

Reflections reflections_of(const Floats& panel, std::int64_t start) {
    const Floats v = reflection_vectors(panel);
    // The product is I - v t v^T, where the inverse of t is the upper triangle of v^T v with its diagonal halved.
    const Floats gram = matmul(v, v, {.transpose_a = true}).evaluate();
    const Floats identity = eye(v.context(), v.shape()[1]).evaluate();
    const Floats t_transposed = substitute(gram - 0.5f * identity * gram, identity, true);
    return {start, v, pairwise(v, t_transposed).evaluate()};
}

/// (I - left right^T) c.
Floats reflect(const Floats& left, const Floats& right, const Floats& c) {
    c.evaluate();
    return (c - pairwise(left, matmul(c, right, {.transpose_a = true}))).evaluate();
}

} // namespace

Qr householder_qr(const Floats& a, std::int64_t q_columns) {
    const Context gpu = a.context();
    const std::int64_t m = a.shape()[0];
    const std::int64_t steps = std::min(m, a.shape()[1]);
    const Floats exponents = largest_exponent(a.evaluate(), 0); // Scaling a column does not change q.

    Floats r = scaled(a, -exponents).evaluate();
    std::vector<Reflections> panels;
    for (std::int64_t start = 0; start < steps; start += panel_width) {
        const Slice block{start, std::min(start + panel_width, steps)};
        const Reflections panel = reflections_of(slice(r, {{start}, block}), start);
        r.assign({{start}, {start}}, reflect(panel.v, panel.w, slice(r, {{start}, {start}})));
        if (q_columns > 0) panels.push_back(panel);
    }

    // Turning the rows of r to a positive diagonal, and the columns of q with them, makes the factors unique.
    const std::int64_t r_rows = std::max(steps, q_columns);
    const Floats signs = replace(ones(gpu, {r_rows}), {{0, steps}}, where(diagonal(r) < 0, -1.0f, 1.0f)).evaluate();
    r = triu(slice(r, {{0, r_rows}}) * expand_dims(signs, 1)).evaluate();
    Floats q = (eye(gpu, m, q_columns) * slice(signs, {{0, q_columns}})).evaluate();
    for (auto panel = panels.rbegin(); panel != panels.rend(); ++panel) {
        const Slice from{panel->start};
        q.assign({from, from}, reflect(panel->w, panel->v, slice(q, {from, from})));
    }
    return {q, scaled(r, exponents).evaluate()};
}

} // namespace detail

Qr qr(const Floats& a, Factors factors) {
    detail::expect_matrix("qr", a);
    const auto scope = a.context().scope();
    const std::int64_t q_columns = factors == Factors::complete ? a.shape()[0] : std::min(a.shape()[0], a.shape()[1]);
    const Qr result = detail::householder_qr(detail::finite_input("qr", a), q_columns);
    return {result.q, detail::finite_result("qr", result.r)};
}

} // namespace tx::linalg
