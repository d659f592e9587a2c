#include <texelate/ops/scan/select.hpp>

#include <texelate/ops/scan/internal.hpp>
#include <texelate/ops/scan/scan.hpp>
#include <texelate/ops/sort/sort.hpp>

namespace tx {
namespace {

using namespace plan;

/// The positions in one page where x is set; or, given a traced predicate, where its keys start a run. A fragment
/// cannot scatter, so each output looks for its own: it bisects the running counts to find its word of the packed mask,
/// and then counts along that word's bits.
Array<std::int32_t> set_positions(const AnyArray& x, const NodePtr& same = {}) {
    LaunchBuilder kernel("scan/pack_bits.glsl", ceil_div(x.size(), 32));
    kernel.fused(same ? "keys" : "mask", x.node(), Access::texels);
    if (same) kernel.define("STARTS").typed(x.dtype()).launch.function = same;
    kernel.launch.width = ceil_div(detail::target_of(x).width(x.size()), 32);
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

/// The values of one page where its mask is set.
AnyArray select_by_bits(const AnyArray& values, const AnyArray& mask) {
    return dynamic::take(values, set_positions(mask).evaluate(), {.bounds = Bounds::clip});
}

/// The same in one read.
AnyArray select_by_strips(const AnyArray& values, const AnyArray& mask) {
    const detail::Strips strips(detail::target_of(mask), mask.size());
    LaunchBuilder pack = strips.packing("scan/pack.comp.glsl", 1, 1);
    pack.fused("mask", mask.node(), Access::texels).fused("values", values.node(), Access::texels);
    const Nodes packed = pack.typed(values.dtype()).outputs({values.dtype(), DType::int32}).build();
    const Array<std::int32_t> running(mask.engine(), strips.scan({{packed[1]}})[0]);
    const std::int64_t count = at(running, -1).item();
    if (count == 0) return dynamic::full(mask.context(), {0}, 0, values.dtype());
    if (count == mask.size()) return values;

    LaunchBuilder join = strips.join(packed[0], running.node(), count);
    AnyArray joined = detail::beside(mask, join.outputs({values.dtype()}).build()[0]);
    dynamic::evaluate({joined}); // What the strips left is as large as the page, so it is not kept.
    return joined;
}

} // namespace

Array<std::int32_t> detail::run_starts(const AnyArray& keys, const NodePtr& same) { return set_positions(keys, same); }

Array<std::int32_t> flatnonzero(const AnyArray& x) {
    detail::expect_int32_length("flatnonzero", x.size());
    return Array<std::int32_t>(dynamic::compress(arange(x.context(), x.size()), detail::flat(x)));
}

AnyArray dynamic::compress(const AnyArray& x, const AnyArray& mask) {
    detail::common_engine("copy_if", {x, mask});
    detail::expect_same_shape("copy_if", x, mask);
    const Context::Scope scope(mask.context());
    const Target& target = detail::target_of(mask);
    std::vector<AnyArray> parts{full(mask.context(), {0}, 0, x.dtype())};
    for (const Range& page : tiles(mask.size(), target.page())) {
        const AnyArray values = detail::part_of(x, page);
        const AnyArray chosen = astype(detail::part_of(mask, page), DType::boolean);
        parts.push_back(detail::Strips::suit(target, page.count, x.dtype()) ? select_by_strips(values, chosen)
                                                                            : select_by_bits(values, chosen));
    }
    return concatenate(parts);
}

} // namespace tx
