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

/// Matrices as q r. Only the upper triangle of r counts, and it may lack rows that are zero. q_times takes matrices
/// with as many rows as r has.
struct Reflected {
    AnyArray r;
    std::function<AnyArray(const AnyArray&)> q_times;
};

/// The general way. Its q_times needs an upper triangle, whose first columns the later panels leave alone.
Reflected by_panels(const Job& job, const AnyArray& a, bool with_q) {
    const std::int64_t n = a.shape()[2], steps = std::min(a.shape()[1], n);
    AnyArray r = stored(a);
    std::vector<Reflections> panels;
    for (std::int64_t start = 0; start < steps; start += panel_width) {
        const std::int64_t width = std::min(panel_width, steps - start);
        const AnyArray packed = step_through(job, block(r, {start}, {start, start + width}), width, reflect_column);
        const Reflections panel = reflections_of(job, packed, start);
        // The last panel holds its part of r already, and the vectors below that are dropped with the lower triangle.
        const bool last = start + width == n;
        assign(r, {{}, {start}, {start}}, last ? packed : reflect(panel.v, panel.w, block(r, {start}, {start})));
        if (with_q) panels.push_back(panel);
        job.poll(r);
    }
    return {r, [&job, panels](const AnyArray& triangle) {
                AnyArray q = stored(triangle);
                for (auto panel = panels.rbegin(); panel != panels.rend(); ++panel) {
                    const Slice from{panel->start};
                    assign(q, {{}, from, from}, reflect(panel->w, panel->v, block(q, from, from)));
                    job.poll(q);
                }
                return q;
            }};
}

Reflected reflected_columns(const Job& job, const AnyArray& a, std::int64_t q_columns) {
    const std::int64_t count = a.shape()[0], m = a.shape()[1], n = a.shape()[2];
    // A tall matrix is a tree: its rows are dealt out to blocks, and their triangles together are the next matrix.
    const std::int64_t blocks = ceil_div(m, std::max<std::int64_t>(4 * n, 512));
    const Shape dealt{count * blocks, ceil_div(m, std::max<std::int64_t>(blocks, 1)), n};
    if (m > factor::most_rows && q_columns <= n && factor::takes(a, dealt)) {
        const std::int64_t height = dealt[1];
        const AnyArray stack =
            transpose(reshape(resized(a, 1, height * blocks), {count, height, blocks, n}), {0, 2, 1, 3});
        const factor::Reflections leaves(reshape(stack, dealt), job.poller());
        const AnyArray triangles = reshape(triu(block(leaves.packed(), {0, n})), {count, blocks * n, n});
        const Reflected above = reflected_columns(job, stored(triangles), q_columns);
        return {above.r, [=](const AnyArray& c) {
                    const AnyArray tops = reshape(stored(above.q_times(c)), {count * blocks, n, n});
                    const AnyArray q = reshape(leaves.times(resized(tops, 1, height)), {count, blocks, height, n});
                    return stored(block(reshape(transpose(q, {0, 2, 1, 3}), {count, height * blocks, n}), {0, m}));
                }};
    }
    if (!factor::takes(a, {count, m, std::max(n, q_columns)}) || n == 0) return by_panels(job, a, q_columns > 0);
    const factor::Reflections whole(a, job.poller());
    return {whole.packed(), [whole](const AnyArray& c) { return stored(whole.times(c)); }};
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
    const std::int64_t m = a.shape()[1], steps = std::min(m, a.shape()[2]);
    const AnyArray exponents = largest_exponent(stored(a), 1); // Scaling a column does not change q.
    const Reflected reflected = reflected_columns(job, scaled(a, -exponents), q_columns);

    // Turning the rows of r to a positive diagonal, and the columns of q with them, makes the factors unique.
    const std::int64_t r_rows = std::max(steps, q_columns);
    const AnyArray ones = filled(a, {a.shape()[0], r_rows}, 1);
    const AnyArray phases = replace(ones, {{}, {0, steps}}, phase_of(diagonal(reflected.r)));
    AnyArray r = block(reflected.r, {0, r_rows}) * expand_dims(conj(phases), 2);
    if (is_complex(r.dtype())) r = where(row_numbers(r) == column_numbers(r), real(r), r);
    const AnyArray start =
        identities(a, reflected.r.shape()[1], q_columns) * expand_dims(slice(phases, {{}, {0, q_columns}}), 1);
    return {q_columns > 0 ? reflected.q_times(start) : filled(a, {a.shape()[0], m, 0}, 0), scaled(triu(r), exponents)};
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
