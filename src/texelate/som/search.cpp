// The choice between the pruned search and the general one, and the sketches that are kept between epochs.
#include <texelate/som/detail/batch.hpp>

#include <texelate/ops/reduce/reductions.hpp>
#include <texelate/stream/tiles.hpp>

#include <limits>

namespace tx::som::detail {

std::optional<Nearest> Search::pruned(const Block& block, const Array<std::int32_t>& exclude) {
    const Array<float>& rows = block.values;
    if (!net_.centre.has_value() || rows.size() > net_.gpu.limits().page_elements() ||
        !tx::detail::may_prune(net_.nodes, feed_.rows(), net_.metric, net_.gaps))
        return std::nullopt;
    if (!net_.axes_sought)
        net_.axes = tx::detail::principal_axes(rows, net_.centre, net_.grid.nodes(), net_.metric, net_.gaps);
    net_.axes_sought = true;
    if (!net_.axes) return std::nullopt;

    net_.before(0.25 * static_cast<double>(block.rows() * net_.nodes.size()));
    if (!nodes_) nodes_.emplace(net_.nodes, *net_.axes);
    // Kept sketches hold on to their rows. Whether they are kept changes no result.
    if (block.first != last_) {
        if (feed_.streamed()) net_.sketches.clear();
        net_.sketches.erase(std::exchange(last_, -1));
    }
    const auto [kept, fresh] = net_.sketches.try_emplace(block.first, rows, *net_.axes);
    const double reserve = 16.0 * static_cast<double>(rows.size()) + 2 * map_bytes(net_.grid.nodes(), net_.features);
    if (fresh) {
        const double spare = feed_.streamed() ? -1 : static_cast<double>(stream::memory_budget(net_.gpu)) - reserve;
        if (spare < 0) last_ = block.first;
        // The sums by node read this copy, which changes no result either.
        if (spare > 16.0 * static_cast<double>(feed_.rows() * rows.shape()[1]))
            kept->second.strips = tx::detail::strips_of(rows);
    }
    return nodes_->nearest(kept->second, exclude);
}

Nearest Search::nearest(const Block& block, const Array<std::int32_t>& exclude) {
    const std::optional<Nearest> quick = pruned(block, exclude);
    return quick ? *quick : net_.nearest(block.values, exclude);
}

Nearest Search::best(const Block& block, Array<std::int32_t>* known) {
    Nearest found = nearest(block, {});
    if (!net_.gaps) return found;
    Array<std::int32_t> own;
    Array<std::int32_t>& count = feed_.streamed() ? own : net_.known[block.first];
    if (!count.has_value())
        count = count_nonzero(!isnan(slice(block.values, {{}, {0, net_.features}})), {.axis = 1}).evaluate();
    if (known != nullptr) *known = count;
    constexpr float no_distance = std::numeric_limits<float>::quiet_NaN();
    return {where(count == 0, -1, found.index).evaluate(), where(count == 0, no_distance, found.distance).evaluate()};
}

} // namespace tx::som::detail
