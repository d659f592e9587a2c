// Gaussian elimination with partial pivoting. The pivots never leave the GPU.
#include <texelate/linalg/common.hpp>
#include <texelate/linalg/kernels.hpp>

namespace tx::linalg {
namespace {

/// Searches for the pivot of column k in as many levels as it takes, and eliminates below it.
AnyArray eliminate_column(const AnyArray& panel, const AnyArray& k) {
    static const TypedKernel search("lu_search");
    static const TypedKernel step("lu_step");
    // Every call of the step looks through all the candidates, so the taller the panel, the fewer there may be.
    const std::int64_t looks = std::min<std::int64_t>(96 * 256, panel.context().limits().page_elements());
    const std::int64_t most = std::max<std::int64_t>(looks / std::max<std::int64_t>(panel.shape()[1], 256), 1);
    AnyArray candidates = panel;
    std::int64_t span = 1;
    for (; candidates.shape()[1] > most; span *= group_rows)
        candidates = over_rows(search, candidates, {{"k", k}, {"span", span}}, group_rows);
    // Any span above k means the same, and the last one may not fit in an int.
    return over_rows(step, panel, {{"k", k}, {"span", std::min(span, panel_width)}, {"candidates", candidates}});
}

/// How many of the columns that are left make the next panel. It is wide if ops/factor takes it.
std::int64_t next_width(const AnyArray& rest, std::int64_t left) {
    const std::int64_t wide = std::min<std::int64_t>(left, 512);
    return factor::takes(rest, rest.shape().with(2, wide)) ? wide : std::min(left, panel_width);
}

/// Factors matrices of a few columns and at least as many rows.
PackedLu eliminate_panel(const Job& job, const AnyArray& a) {
    if (factor::takes(a)) return factor::eliminate(a, job.poller());
    using Ints = Array<std::int32_t>;
    const std::int64_t width = a.shape()[2];
    // A row ends with its number, in two parts that floats hold exactly.
    const Shape padded = a.shape().with(2, round_up(width + 2, 4));
    const Ints rows(row_numbers(a));
    const AnyArray tags = where((numbers(a, padded[2]) & 1) == 0, rows >> 16, rows & 0xffff);
    const AnyArray tagged = replace(broadcast_to(astype(tags, a.dtype()), padded), {{}, {}, {0, width}}, a);
    const AnyArray panel = step_through(job, tagged, width, eliminate_column);
    const Ints moved(astype(real(panel), DType::int32));
    return {stored(tx::at(moved, -2, 2) << 16 | tx::at(moved, -1, 2)), block(panel, {}, {0, width})};
}

/// Throws if a multiplier that mattered was too small for the type, which takes rows of very different sizes.
void expect_no_lost_multiplier(const Job& job, const AnyArray& a, const AnyArray& order, const AnyArray& l,
                               const AnyArray& u) {
    if (a.size() == 0) return;
    const Precision precision(a);
    const AnyArray sizes = largest_exponent(a, 2);
    if (to_double(max(sizes) - min(sizes)) < -precision.least_exponent - precision.digits - 2) return;
    const AnyArray misfit = abs(pick(a, order) - times(l, u));
    job.refuse<LinAlgError>(misfit > 1000 * precision.epsilon * max(times(abs(l), abs(u)), along(2)),
                            "the rows differ so much in size that l is too small for ", precision.dtype,
                            "; scale them, or use solve");
}

} // namespace

PackedLu detail::packed_lu(const Job& job, const AnyArray& a) {
    const std::int64_t m = a.shape()[1], n = a.shape()[2], steps = std::min(m, n);
    if (steps > 0 && steps == n && next_width(a, n) == n) return eliminate_panel(job, a);
    PackedLu result{broadcast_to(numbers(a, m), {a.shape()[0], m}), stored(a)};
    AnyArray rest = a; // The rows that have not been pivots yet.
    for (std::int64_t start = 0, width = 0; start < steps; start += width) {
        width = next_width(rest, steps - start);
        const Slice columns{start, start + width};
        const PackedLu panel = eliminate_panel(job, block(rest, {}, columns));
        assign(result.permutation, {{}, {start}}, pick(slice(result.permutation, {{}, {start}}), panel.permutation));
        rest = stored(replace(pick(rest, panel.permutation), {{}, {}, columns}, panel.factors));

        if (start + width < n) {
            const AnyArray top = block(rest, {0, width});
            const AnyArray to_the_right = column_numbers(a) >= start + width;
            const AnyArray u = substitute_unit(job, block(panel.factors, {0, width}), where(to_the_right, top, 0));
            assign(result.factors, {{}, columns}, where(to_the_right, u, top));
            rest = stored(block(rest, {width}) - times(block(panel.factors, {width}), u));
        } else {
            assign(result.factors, {{}, {start}}, rest);
        }
        job.poll(rest);
    }
    return result;
}

LuOf<AnyArray> lu(const AnyArray& matrices, const Control& control) {
    Job job("lu", matrices, control);
    const AnyArray a = job.finite(job.matrices(matrices));
    const std::int64_t steps = std::min(a.shape()[1], a.shape()[2]);
    // Scaling a column changes neither the pivots nor l. Scaling it down could flush its small elements to zero.
    const AnyArray exponents = minimum(largest_exponent(a, 1), 0);
    const PackedLu packed = packed_lu(job, scaled(a, -exponents));
    const AnyArray l = tril(block(packed.factors, {}, {0, steps}), -1) + identities(a, a.shape()[1], steps);
    const AnyArray u = job.checked(scaled(triu(block(packed.factors, {0, steps})), exponents));
    expect_no_lost_multiplier(job, a, packed.permutation, l, u);
    return {Array<std::int32_t>(job.shaped(packed.permutation)), job.result(l), job.result(u)};
}

} // namespace tx::linalg
