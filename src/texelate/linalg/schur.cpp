// The Schur form, by reduction to Hessenberg's and then Francis's QR iteration. The unitary factor stands below the
// matrix in the same array, so that it takes part in every change of the columns.
#include <texelate/linalg/common.hpp>
#include <texelate/linalg/kernels.hpp>

namespace tx::linalg::detail {
namespace {

/// A block of more rows than this takes many shifts at once, from a projected problem on the host.
constexpr int longest_small_block = 16;
/// The most pairs of shifts in a sweep. The projected problem has twice as many rows.
constexpr int most_bulges = 32;
/// The most sweeps in which no block falls apart.
constexpr int most_idle_sweeps = 150;

/// Clears what is below the first subdiagonal, with one reflection for each column.
AnyArray to_hessenberg(const Job& job, const AnyArray& a) {
    const std::int64_t n = a.shape()[2];
    const Precision precision(a);
    const AnyArray i = row_numbers(a);
    const auto step = [&](const State& state, const AnyArray& k) {
        const AnyArray column = line(state[0], k, 2);
        const AnyArray head = line(column, k + 1, 1);
        const AnyArray tail = where(i > k + 1 && i < n, column, 0);
        const AnyArray tail_size = lengths(tail, 1);
        const AnyArray size = hypot(abs(head), tail_size);
        const AnyArray lead = abs(head) + size;
        const AnyArray whole = where(i == k + 1, phase_of(head) * lead, tail) / (sqrt(size) * sqrt(lead));
        const AnyArray v = where(tail_size < precision.least_normal / precision.epsilon, 0, whole);
        const AnyArray h = state[0] - v * dot(conj(v), state[0], along(1));
        const AnyArray across = matrix_transpose(block(v, {0, n}));
        return State{h - dot(h, across, along(2)) * conj(across)};
    };
    return where(i < n && i > column_numbers(a) + 1, 0, repeat(job, {a}, n - 2, step)[0]);
}

/// Applies, on both sides, the reflections that a kernel gave as its last three results.
AnyArray reflect_both_sides(AnyArray h, const std::vector<AnyArray>& results) {
    static const TypedKernel kernel("schur/reflect", "panel", Edge::zero);
    const auto given = results.end() - 3;
    for (const bool across : {false, true}) {
        h = kernel(h.dtype(), h.shape(),
                   {{"h", h}, {"v", given[0]}, {"first", given[1]}, {"last", given[2]}, {"across", across}})[0];
    }
    return h;
}

/// Sets the negligible elements of the subdiagonal to zero. Gives the first and the last row of each row's block.
AnyArray deflate(AnyArray& h, double least) {
    static const TypedKernel find_links("schur/links", "panel", Edge::zero);
    static const TypedKernel find_blocks("schur/blocks", "panel", Edge::zero);
    const Shape rows{h.shape()[0], h.shape()[2]};
    const AnyArray linked = find_links(h.dtype(), rows, {{"h", h}, {"least", least}})[0];
    const AnyArray below = column_numbers(h) + 1;
    const AnyArray cut = !take(linked, below, {1, Bounds::clip}) && below < rows[1];
    h = where(row_numbers(h) == below && expand_dims(cut, 1), 0, h);
    return find_blocks(DType::float32, rows, {{"linked", linked}})[0];
}

/// Sweeps until no block has more than two rows, and gives the blocks. The host looks once in each sweep.
AnyArray iterate_to_small_blocks(const Job& job, AnyArray& h) {
    static const TypedKernel corner_shifts("schur/shifts", "schur/small");
    static const TypedKernel find_reflections("schur/bulges", "schur/small");
    const Precision precision(h);
    const Shape rows{h.shape()[0], h.shape()[2]};
    std::int64_t work_before = 0;
    for (int idle = 0;; ++idle) {
        // If nothing else helps, an element is judged beside the whole matrix and not its neighbours.
        const AnyArray blocks = deflate(h, idle < 30 ? precision.least_normal / precision.epsilon : precision.epsilon);
        const Array<std::int32_t> sizes(at(blocks, 1, 2) - at(blocks, 0, 2) + 1);
        const int longest = rows.size() == 0 ? 0 : tx::max(sizes).item();
        if (longest <= 2) return blocks;
        if (const std::int64_t work = tx::sum(sizes).item(); std::exchange(work_before, work) != work) idle = 0;
        if (idle == most_idle_sweeps) job.refuse<ConvergenceError>(sizes > 2, "no convergence after ", idle, " sweeps");

        const bool many = longest > longest_small_block && idle < 8;
        const int bulges = many ? std::min(longest / 4, most_bulges) : 1;
        const double twist = idle % 10 == 9 ? std::sin(idle) : 0;
        const AnyArray shifts =
            many ? projected_shifts(h, blocks, bulges)
                 : corner_shifts(h.dtype(), {rows[0], rows[1], 2}, {{"h", h}, {"blocks", blocks}, {"twist", twist}})[0];
        const auto step = [&](const State& state, const AnyArray& k) {
            const std::vector<KernelInput> inputs{
                {"h", state[0]}, {"blocks", blocks}, {"shifts", shifts}, {"most_bulges", bulges}, {"k", k}};
            return State{reflect_both_sides(state[0], find_reflections(h.dtype(), rows, inputs))};
        };
        h = repeat(job, {h}, longest - 1 + 3 * (bulges - 1), step)[0];
    }
}

} // namespace

Schur schur_form(const Job& job, const AnyArray& a, bool with_factors) {
    static const TypedKernel split_pairs("schur/pairs", "schur/small");
    const std::int64_t n = a.shape()[2];
    AnyArray h = to_hessenberg(job, concatenate({a, identities(a, with_factors ? n : 0, n)}, 1));
    const AnyArray blocks = iterate_to_small_blocks(job, h);
    h = astype(h, tx::detail::complex_type(h.dtype()));
    const std::vector<AnyArray> pairs =
        split_pairs(h.dtype(), {a.shape()[0], n}, {{"h", h}, {"blocks", blocks}, {"was_real", !is_complex(a.dtype())}});
    if (!with_factors) return {pairs[0], {}, {}};
    h = reflect_both_sides(h, pairs);
    return {pairs[0], triu(block(h, {0, n}), 1), block(h, {n})};
}

} // namespace tx::linalg::detail
