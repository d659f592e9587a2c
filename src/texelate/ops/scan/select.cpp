#include <texelate/ops/scan/select.hpp>

#include <texelate/ops/reduce/internal.hpp>
#include <texelate/ops/scan/scan.hpp>
#include <texelate/ops/sort/sort.hpp>

namespace tx {
namespace {

/// Joins what `pick` makes of each page's set positions and the page's range.
template <class Pick> AnyArray select_by_page(const AnyArray& mask, const AnyArray& nothing, const Pick& pick) {
    const Context::Scope scope(mask.context());
    std::vector<AnyArray> parts{nothing};
    for (const Range& page : plan::tiles(mask.size(), detail::target_of(mask).page()))
        parts.push_back(pick(detail::set_positions(detail::part_of(mask, page)).evaluate(), page));
    return dynamic::concatenate(parts);
}

} // namespace

// A fragment cannot scatter, so each output looks for its own: it bisects the running counts to find its word of the
// packed mask, and then counts along that word's bits.
Array<std::int32_t> detail::set_positions(const AnyArray& x, const graph::NodePtr& same) {
    plan::LaunchBuilder kernel("scan/pack_bits.glsl", ceil_div(x.size(), 32));
    kernel.fused(same ? "keys" : "mask", (same ? x : dynamic::astype(x, DType::boolean)).node(), plan::Access::texels);
    if (same) kernel.define("STARTS").typed(x.dtype()).launch.function = same;
    kernel.launch.width = ceil_div(target_of(x).width(x.size()), 32);
    const Array<std::uint32_t> words(x.engine(), kernel.uniform("size", x.size()).outputs({DType::uint32}).build()[0]);
    auto bit_count = [](const Array<std::uint32_t>& some) {
        return Array<std::int32_t>(some.engine(), graph::call("bit_count", "bits", DType::int32, {some.node()}));
    };
    const Array<std::int32_t> running = inclusive_scan(bit_count(words));
    const Array<std::int32_t> rank = arange(x.context(), at(running, -1).item());
    const Array<std::int32_t> word = searchsorted(running, rank, true).evaluate();
    const Array<std::uint32_t> bits = take(words, word, {.bounds = Bounds::clip});
    const Array<std::int32_t> rank_in_word = rank - take(running, word, {.bounds = Bounds::clip}) + bit_count(bits);
    const Array<std::int32_t> bit(x.engine(),
                                  graph::call("nth_bit", "bits", DType::int32, {bits.node(), rank_in_word.node()}));
    return word * 32 + bit;
}

Array<std::int32_t> flatnonzero(const AnyArray& x) {
    detail::expect_int32_length("flatnonzero", x.size());
    auto shift = [](const Array<std::int32_t>& positions, const Range& page) {
        return page.first == 0 ? positions : positions + page.first;
    };
    return Array<std::int32_t>(select_by_page(x, zeros<std::int32_t>(x.context(), {0}), shift));
}

AnyArray dynamic::compress(const AnyArray& x, const AnyArray& mask) {
    detail::common_engine("copy_if", {x, mask});
    detail::expect_same_shape("copy_if", x, mask);
    auto gather = [&](const Array<std::int32_t>& positions, const Range& page) {
        return take(detail::part_of(x, page), positions, {.bounds = Bounds::clip});
    };
    return select_by_page(mask, full(x.context(), {0}, 0, x.dtype()), gather);
}

} // namespace tx
