// The best k elements of a row lie in the k blocks with the best leaders: any other has those k leaders before it. So
// one read of the row leaves two much shorter selections, among the leaders and among the chosen blocks' elements.
// Their sizes do not depend on the data, and as blocks stay in order, ties go to the lowest index throughout.
#include <texelate/ops/sort/internal.hpp>

#include <bit>
#include <cmath>

namespace tx::dynamic {
namespace {

using namespace plan;

/// A selection is worth its passes where it keeps at most one element in so many.
constexpr std::int64_t least_thinning = 16;

/// The values and the columns of the first k elements of each row, in ascending or descending order.
Nodes best_of_rows(const AnyArray& x, std::int64_t k, bool descending);

Nodes best_by_blocks(const AnyArray& x, std::int64_t k, bool descending) {
    const Target& target = detail::target_of(x);
    const std::int64_t length = x.shape()[-1], rows = x.size() / length;
    // The square root makes the two selections equal. Longer blocks than 32 would be read by too few invocations.
    const auto root = static_cast<std::uint64_t>(std::sqrt(length / k));
    const std::int64_t block_length = std::min<std::int64_t>(std::bit_floor(root), 32);
    const std::int64_t blocks = ceil_div(length, block_length);
    const auto kernel = [&](std::string_view shader, std::int64_t size, Access access) {
        LaunchBuilder step(shader, size);
        return step.stored("items", x.node(), access).typed(x.dtype()).uniform("row_length", length);
    };
    const auto as_rows = [&](const NodePtr& node) { return detail::beside(x, node, {rows, node->size / rows}); };

    LaunchBuilder leaders = kernel("sort/block_keys.glsl", rows * blocks, Access::texels);
    leaders.axis("blocks", blocks).uniform("block_length", block_length).uniform("descending", descending);
    leaders.uniform("block_texels", block_length / 4 + (rows > 1 && length % 4 != 0)).outputs({DType::int32});
    leaders.launch.width = target.width(x.size()) / block_length;
    const AnyArray best_blocks = as_rows(best_of_rows(as_rows(leaders.build()[0]), k, false)[1]);
    const NodePtr chosen = sort(best_blocks, {}, {.keys = Range{0, blocks}}).values.node();

    LaunchBuilder candidates = kernel("sort/candidates.glsl", rows * k * block_length, Access::elements);
    candidates.stored("chosen", chosen, Access::elements).axis("block_length", block_length).axis("kept", k);
    candidates.uniform("descending", descending).outputs({DType::int32});
    const NodePtr places = best_of_rows(as_rows(candidates.build()[0]), k, false)[1];

    LaunchBuilder winners = kernel("sort/winners.glsl", rows * k, Access::elements);
    winners.stored("chosen", chosen, Access::elements).fused("places", places, Access::elements);
    return winners.axis("block_length", block_length).axis("kept", k).outputs({x.dtype(), DType::int32}).build();
}

/// Selects from each page of a row, and then from their winners.
Nodes best_of_long_row(const AnyArray& row, std::int64_t k, bool descending) {
    const Target& target = detail::target_of(row);
    std::vector<Nodes> winners;
    for (const Range& page : tiles(row.size(), target.page())) {
        const Nodes best = best_of_rows(detail::part_of(row, page), std::min(k, page.count), descending);
        const Array<std::int32_t> columns(detail::beside(row, best[1]));
        winners.push_back({best[0], (columns + static_cast<std::int32_t>(page.first)).node()});
    }
    const Nodes joined = join_each(target, winners);
    const Nodes best = best_of_rows(detail::beside(row, joined[0]), k, descending);
    const AnyArray places = detail::beside(row, best[1], {k});
    return {best[0], take(detail::beside(row, joined[1]), places, {0, Bounds::clip}).node()};
}

Nodes best_of_rows(const AnyArray& x, std::int64_t k, bool descending) {
    const Target& target = detail::target_of(x);
    const std::int64_t length = x.shape()[-1], rows = x.size() / length;
    if (detail::is_wide(x.dtype()) || x.size() < many_keys(target) / 4 ||
        std::min(length, target.page()) < least_thinning * k) {
        const Ranked<AnyArray> sorted = sort(x, {}, {.descending = descending});
        return {block(target, sorted.values.node(), length, {0, rows}, {0, k}),
                block(target, sorted.indices.node(), length, {0, rows}, {0, k})};
    }
    return by_rows(target, x.node(), length, [&](const NodePtr& some) {
        const AnyArray part = detail::beside(x, some, {some->size / length, length});
        return length > target.page() ? best_of_long_row(part, k, descending) : best_by_blocks(part, k, descending);
    });
}

} // namespace

Ranked<AnyArray> top_k(const AnyArray& x, std::int64_t k, bool largest) {
    const int axis = resolve_axis("top_k", -1, x.rank());
    const std::int64_t length = x.shape()[axis];
    if (k < 0 || k > length) throw ArgumentError(concat("top_k: k is ", k, ", but the last axis has length ", length));
    detail::expect_int32_length("top_k", length);
    const Shape shape = x.shape().with(axis, k);
    const Nodes best = shape.size() > 0
                           ? best_of_rows(x, k, largest)
                           : Nodes{graph::constant(0, x.dtype(), shape), graph::constant(0, DType::int32, shape)};
    return {detail::beside(x, best[0], shape), Array<std::int32_t>(detail::beside(x, best[1], shape))};
}

} // namespace tx::dynamic
