// Householder QR. The reflections of a panel are gathered into one, which matrix products apply.
#include <texelate/linalg/kernels.hpp>

namespace tx::linalg {
namespace {

/// The product of a panel's reflections, I - w v^T, which acts on the rows from `start` on.
struct Reflections {
    std::int64_t start;
    Floats v;
    Floats w;
};

/// Reflects a panel so as to clear column k below the diagonal, and keeps the vector of the reflection there.
Floats reflect_column(const Floats& panel, const Ints& k) {
    static const Kernel<float> multiply = linalg_kernel("qr_products");
    static const Kernel<float> step = linalg_kernel("qr_step");
    Floats products = over_rows(multiply, panel, {{"k", k}}, group_rows);
    // The step adds up a few parts itself. More need a compensated sum.
    if (products.shape()[0] > group_rows) products = sum(products, {.axis = 0, .keepdims = true});
    return over_rows(step, panel, {{"k", k}, {"products", products}});
}

Reflections reflections_of(const Floats& packed, std::int64_t start) {
    const std::int64_t width = packed.shape()[1];
    const Floats v = (tril(packed, -1) + eye(packed.context(), packed.shape()[0], width)).evaluate();
    // The product is I - v t v^T, where the inverse of t is the upper triangle of v^T v with its diagonal halved.
    const Floats gram = matmul(v, v, {.transpose_a = true}).evaluate();
    const Floats identity = eye(v.context(), width);
    const Floats t_transposed = substitute(gram - 0.5f * identity * gram, identity, true);
    return {start, v, pairwise(v, t_transposed).evaluate()};
}

/// (I - left right^T) c.
Floats reflect(const Floats& left, const Floats& right, const Floats& c) {
    c.evaluate();
    return (c - pairwise(left, matmul(c, right, {.transpose_a = true}))).evaluate();
}

} // namespace

Qr detail::householder_qr(const Floats& a, std::int64_t q_columns) {
    const Context gpu = a.context();
    const std::int64_t m = a.shape()[0];
    const std::int64_t steps = std::min(m, a.shape()[1]);
    const Floats exponents = largest_exponent(a.evaluate(), 0); // Scaling a column does not change q.

    Floats r = scaled(a, -exponents).evaluate();
    std::vector<Reflections> panels;
    for (std::int64_t start = 0; start < steps; start += panel_width) {
        const std::int64_t width = std::min(panel_width, steps - start);
        const Floats packed = step_through(slice(r, {{start}, {start, start + width}}), width, reflect_column);
        const Reflections panel = reflections_of(packed, start);
        // The last panel holds its part of r already, and the vectors below that are dropped with the lower triangle.
        const bool last = start + width == a.shape()[1];
        r.assign({{start}, {start}}, last ? packed : reflect(panel.v, panel.w, slice(r, {{start}, {start}})));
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

Qr qr(const Floats& a, Factors factors) {
    const auto scope = scope_for_matrix("qr", a);
    const std::int64_t q_columns = factors == Factors::complete ? a.shape()[0] : std::min(a.shape()[0], a.shape()[1]);
    const Qr result = householder_qr(finite_input("qr", a), q_columns);
    return {result.q, finite_result("qr", result.r)};
}

} // namespace tx::linalg
