// Householder QR. The reflections of a panel are gathered into one, which matrix products apply.
#include <texelate/linalg/common.hpp>
#include <texelate/linalg/kernels.hpp>
#include <texelate/ops/sort/sort.hpp>

namespace tx::linalg {
namespace {

/// The product of a panel's reflections, I - w v^H, which acts on the rows from `start` on.
struct Reflections {
    std::int64_t start;
    AnyArray v;
    AnyArray w;
};

/// Reflects a panel so as to clear column k below the diagonal, and keeps the vector of the reflection there.
AnyArray reflect_column(const AnyArray& panel, const AnyArray& k) {
    static const TypedKernel multiply("qr_products");
    static const TypedKernel step("qr_step");
    AnyArray products = over_rows(multiply, panel, {{"k", k}}, group_rows);
    // The step adds up a few parts itself. More need a compensated sum.
    if (products.shape()[1] > group_rows) products = sum(products, along(1));
    return over_rows(step, panel, {{"k", k}, {"products", products}});
}

Reflections reflections_of(const Job& job, const AnyArray& packed, std::int64_t start) {
    const std::int64_t width = packed.shape()[2];
    const AnyArray v = tril(packed, -1) + identities(packed, packed.shape()[1], width);
    // The product is I - v t v^H, where the inverse of t is the upper triangle of v^H v with its diagonal halved.
    const AnyArray gram = adjoint_times(v, v);
    const AnyArray identity = identities(v, width, width);
    return {start, v, times_adjoint(v, substitute(job, gram - 0.5 * identity * gram, identity, true))};
}

/// (I - left right^H) c.
AnyArray reflect(const AnyArray& left, const AnyArray& right, const AnyArray& c) {
    return c - times_adjoint(left, adjoint_times(stored(c), right));
}

/// The columns in the order in which each has the most that the earlier ones cannot make. Modified Gram-Schmidt finds
/// that as accurately as reflections would.
AnyArray pivot_columns(const Job& job, const AnyArray& a) {
    const std::int64_t n = a.shape()[2], steps = std::min(a.shape()[1], n);
    const auto step = [&](const State& state, const AnyArray& k) {
        const AnyArray &rest = state[0], &place = state[1];
        const AnyArray sizes = where(place == n, at(lengths(rest, 1), 0, 1), -1);
        const AnyArray best = argmax(sizes, along(1));
        const AnyArray size = expand_dims(max(sizes, along(1)), 2);
        const AnyArray direction = where(size < Precision(a).least_normal, 0, pick(rest, best, 2) / size);
        return State{rest - direction * dot(conj(direction), rest, along(1)), where(numbers(a, n) == best, k, place)};
    };
    const State start{scaled(a, -largest_exponent(a)), full(a.context(), {a.shape()[0], n}, n)};
    return dynamic::sort(repeat(job, start, steps, step)[1]).indices;
}

QrOf<AnyArray> checked_qr(const Job& job, const AnyArray& a, Factors factors) {
    const std::int64_t q_columns = factors == Factors::complete ? a.shape()[1] : std::min(a.shape()[1], a.shape()[2]);
    const auto [q, r] = householder_qr(job, a, q_columns);
    return {job.result(q), job.shaped(triu(job.marked(job.checked(r))))};
}

} // namespace

QrOf<AnyArray> detail::householder_qr(const Job& job, const AnyArray& a, std::int64_t q_columns) {
    const std::int64_t m = a.shape()[1], n = a.shape()[2], steps = std::min(m, n);
    const AnyArray exponents = largest_exponent(stored(a), 1); // Scaling a column does not change q.

    AnyArray r = stored(scaled(a, -exponents));
    std::vector<Reflections> panels;
    for (std::int64_t start = 0; start < steps; start += panel_width) {
        const std::int64_t width = std::min(panel_width, steps - start);
        const AnyArray packed = step_through(job, block(r, {start}, {start, start + width}), width, reflect_column);
        const Reflections panel = reflections_of(job, packed, start);
        // The last panel holds its part of r already, and the vectors below that are dropped with the lower triangle.
        const bool last = start + width == n;
        assign(r, {{}, {start}, {start}}, last ? packed : reflect(panel.v, panel.w, block(r, {start}, {start})));
        if (q_columns > 0) panels.push_back(panel);
        job.poll(r);
    }

    // Turning the rows of r to a positive diagonal, and the columns of q with them, makes the factors unique.
    const std::int64_t r_rows = std::max(steps, q_columns);
    const AnyArray ones = filled(a, {a.shape()[0], r_rows}, 1);
    const AnyArray phases = replace(ones, {{}, {0, steps}}, phase_of(diagonal(r)));
    r = block(r, {0, r_rows}) * expand_dims(conj(phases), 2);
    if (is_complex(r.dtype())) r = where(row_numbers(r) == column_numbers(r), real(r), r);
    AnyArray q = stored(identities(a, m, q_columns) * expand_dims(slice(phases, {{}, {0, q_columns}}), 1));
    for (auto panel = panels.rbegin(); panel != panels.rend(); ++panel) {
        const Slice from{panel->start};
        assign(q, {{}, from, from}, reflect(panel->w, panel->v, block(q, from, from)));
        job.poll(q);
    }
    return {q, scaled(triu(r), exponents)};
}

QrOf<AnyArray> qr(const AnyArray& a, Factors factors, const Control& control) {
    Job job("qr", a, control);
    return checked_qr(job, job.finite(job.matrices(a)), factors);
}

PivotedQrOf<AnyArray> pivoted_qr(const AnyArray& matrices, Factors factors, const Control& control) {
    Job job("pivoted_qr", matrices, control);
    const AnyArray a = job.finite(job.matrices(matrices));
    const AnyArray order = pivot_columns(job, a);
    const auto [q, r] = checked_qr(job, pick(a, order, 2), factors);
    return {q, r, Array<std::int32_t>(job.shaped(order))};
}

} // namespace tx::linalg
