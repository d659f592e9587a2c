// Gaussian elimination with partial pivoting. The pivots never leave the GPU.
#include <texelate/linalg/kernels.hpp>

namespace tx::linalg {
namespace {

/// Searches for the pivot of column k in as many levels as it takes, and eliminates below it.
Floats eliminate_column(const Floats& panel, const Ints& k) {
    static const Kernel<float> search = linalg_kernel("lu_search");
    static const Kernel<float> step = linalg_kernel("lu_step");
    // Every call of the step looks through all the candidates, so the taller the panel, the fewer there may be.
    const std::int64_t looks = std::min<std::int64_t>(96 * 256, panel.context().limits().page_elements());
    const std::int64_t most = std::max<std::int64_t>(looks / std::max<std::int64_t>(panel.shape()[0], 256), 1);
    Floats candidates = panel;
    std::int64_t span = 1;
    for (; candidates.shape()[0] > most; span *= group_rows)
        candidates = over_rows(search, candidates, {{"k", k}, {"span", span}}, group_rows);
    // Any span above k means the same, and the last one may not fit in an int.
    return over_rows(step, panel, {{"k", k}, {"span", std::min(span, panel_width)}, {"candidates", candidates}});
}

/// Factors a matrix of a few columns and at least as many rows.
PackedLu eliminate_panel(const Floats& a) {
    const std::int64_t width = a.shape()[1];
    // A row ends with its number, in two parts that floats hold exactly.
    const Ints columns = arange(a.context(), round_up(width + 2, 4));
    const Floats tags = where((columns & 1) == 0, row_numbers(a) >> 16, row_numbers(a) & 0xffff).astype<float>();
    const Floats padded = replace(tags, {{}, {0, width}}, a);
    const Floats panel = step_through(padded, width, eliminate_column);
    const Ints moved = panel.astype<std::int32_t>();
    return {(at(moved, -2, 1) << 16 | at(moved, -1, 1)).evaluate(), slice(panel, {{}, {0, width}})};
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

PackedLu detail::packed_lu(const Floats& a) {
    const std::int64_t steps = std::min(a.shape()[0], a.shape()[1]);
    if (steps > 0 && steps <= panel_width && steps == a.shape()[1]) return eliminate_panel(a.evaluate());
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

Lu lu(const Floats& a) {
    const auto scope = scope_for_matrix("lu", a);
    const std::int64_t steps = std::min(a.shape()[0], a.shape()[1]);
    // Scaling a column changes neither the pivots nor l. Scaling it down could flush its small elements to zero.
    const Floats exponents = minimum(largest_exponent(finite_input("lu", a), 0), 0).evaluate();
    const PackedLu packed = packed_lu(scaled(a, -exponents));
    const Floats l = tril(slice(packed.factors, {{}, {0, steps}}), -1) + eye(a.context(), a.shape()[0], steps);
    const Floats u = scaled(triu(slice(packed.factors, {{0, steps}})), exponents);
    const Lu factors{packed.permutation, l.evaluate(), finite_result("lu", u)};
    expect_no_lost_multiplier(a, factors);
    return factors;
}

} // namespace tx::linalg
