// Gaussian elimination with partial pivoting. The pivots never leave the GPU: a row swap is a gather.
#include <texelate/linalg/common.hpp>

namespace tx::linalg {

using detail::Floats;

namespace detail {
namespace {

/// Factors a matrix of a few columns and at least as many rows.
PackedLu eliminate_panel(Floats panel) {
    const Ints rows = spread(row_numbers(panel), panel);
    const Ints columns = spread(column_numbers(panel), panel);
    Ints order = arange(panel.context(), panel.shape()[0]).evaluate();
    panel.evaluate();
    for (std::int64_t k = 0; k < panel.shape()[1]; ++k) {
        const Ints row = arange(panel.context(), panel.shape()[0]);
        const Ints best = argmax(where(row >= k, abs(at(panel, k, 1)), -1), {.axis = 0, .keepdims = true}).evaluate();
        const Ints swap = where(row == k, best, where(row == best, k, row)).evaluate();
        const Floats pivot_row = pick(panel, best).evaluate();
        const Floats pivot = spread(column_of(pivot_row, k), panel);
        const Floats swapped = pick(panel, swap);
        // A zero pivot has only zeros below it, so there is nothing to eliminate.
        const Floats multiplier = where(pivot == 0, 0, pick(spread(column_of(panel, k), panel), swap) / pivot);
        const Floats eliminated = where(columns == k, multiplier, swapped - multiplier * pivot_row);
        panel = where(rows > k && columns >= k, eliminated, swapped).evaluate();
        order = pick(order, swap).evaluate();
    }
    return {order, panel};
}

/// Throws if a multiplier that mattered was too small for float32, which takes rows of very different sizes.
void expect_no_lost_multiplier(const Floats& a, const Lu& factors) {
    if (a.size() == 0) return;
    const Floats sizes = largest_exponent(a, 1);
    if ((max(sizes) - min(sizes)).item() < 100) return;
    const Floats misfit = abs(pick(a, factors.permutation) - matmul(factors.l, factors.u));
    if (any(misfit > 1e-4f * max(matmul(abs(factors.l), abs(factors.u)), {.axis = 1, .keepdims = true})).item())
        throw LinAlgError(
            "lu: the rows differ so much in size that l is too small for float32; scale them, or use solve");
}

} // namespace

PackedLu packed_lu(const Floats& a) {
    const std::int64_t steps = std::min(a.shape()[0], a.shape()[1]);
    PackedLu result{arange(a.context(), a.shape()[0]).evaluate(), a.evaluate()};
    Floats rest = a; // The rows that have not been pivots yet.
    for (std::int64_t start = 0; start < steps; start += panel_width) {
        const std::int64_t width = std::min(panel_width, steps - start);
        const Slice block{start, start + width};
        const PackedLu panel = eliminate_panel(slice(rest, {{}, block}));
        result.permutation.assign({{start}}, pick(slice(result.permutation, {{start}}), panel.permutation));
        rest = replace(pick(rest, panel.permutation), {{}, block}, panel.factors).evaluate();

        if (start + width < a.shape()[1]) {
            const Floats top = slice(rest, {{0, width}});
            const Array<bool> to_the_right = column_numbers(a) >= start + width;
            const Floats u = substitute_unit(slice(panel.factors, {{0, width}}), where(to_the_right, top, 0));
            result.factors.assign({block}, where(to_the_right, u, top).evaluate());
            rest = (slice(rest, {{width}}) - matmul(slice(panel.factors, {{width}}), u)).evaluate();
        } else {
            result.factors.assign({{start}}, rest);
        }
    }
    return result;
}

} // namespace detail

Lu lu(const Floats& a) {
    detail::expect_matrix("lu", a);
    const Context gpu = a.context();
    const auto scope = gpu.scope();
    const std::int64_t steps = std::min(a.shape()[0], a.shape()[1]);
    // Scaling a column changes neither the pivots nor l. Scaling it down could flush its small elements to zero.
    const Floats exponents = minimum(detail::largest_exponent(detail::finite_input("lu", a), 0), 0).evaluate();
    const detail::PackedLu packed = detail::packed_lu(detail::scaled(a, -exponents));
    const Floats l = tril(slice(packed.factors, {{}, {0, steps}}), -1) + eye(gpu, a.shape()[0], steps);
    const Floats u = detail::scaled(triu(slice(packed.factors, {{0, steps}})), exponents);
    const Lu factors{packed.permutation, l.evaluate(), detail::finite_result("lu", u)};
    detail::expect_no_lost_multiplier(a, factors);
    return factors;
}

} // namespace tx::linalg
