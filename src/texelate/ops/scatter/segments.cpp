// Folds of segments keep their order, and climb a pyramid of block totals as a scan does.
#include <texelate/ops/reduce/internal.hpp>

namespace tx::detail {
namespace {

using namespace plan;

/// The levels of a pyramid over the rows of one page: level 0 is the rows, and each further one the block totals of the
/// level below. It stops where the longest segment spans few items.
std::vector<Items> pyramid(const Target& target, const Reducers& reducers, const NodePtr& x, std::int64_t width,
                           std::int64_t longest) {
    std::vector<Items> levels{{{x}, true}};
    for (std::int64_t rows = x->size / width; std::min(rows, longest) > (width == 1 ? 256 : 64);
         rows /= block_length, longest /= block_length)
        levels.push_back(fold_blocks(target, reducers, levels.back(), {1, rows, width}));
    return levels;
}

/// Folds the parts of the segments that lie in `rows`, from the top of the pyramid down, after the states in `earlier`.
Nodes fold_levels(const Target& target, const Reducers& reducers, const std::vector<Items>& levels, std::int64_t width,
                  const Range& rows, const NodePtr& offsets, const Nodes& earlier, bool finish) {
    Nodes middles;
    for (auto level = std::ssize(levels); level-- > 0;) {
        const bool columns = width % 4 == 0;
        const Access access = columns ? Access::texels : Access::elements;
        // A texture is stored in tiles that span several rows, so the cache helps only if segments that lie above one
        // another are read at about the same time. Long ones therefore get an invocation each, which has many fetches
        // in flight, and a narrow output starts the invocations in order.
        const std::int64_t slots = (offsets->size - 1) * width;
        const bool alone = target.compute && width == 1 &&
                           levels[level].arrays[0]->size >= std::max<std::int64_t>(32 * slots, 1 << 13);
        LaunchBuilder kernel("scatter/segments.glsl", alone ? 4 * slots : slots);
        kernel.define("COLUMNS", columns)
            .define("ROWS", width == 1)
            .states("items", levels[level], width == 1 ? Access::texels : access)
            .stored("offsets", offsets, Access::elements);
        const char* const long_step = middles.empty() ? "STEP 32u" : "STEP 16u";
        kernel.define("ALONE", alone).define(alone ? long_step : "STEP 4u", width == 1);
        if (alone) kernel.launch.width = 8;
        kernel.axis("width", width).uniform("first_row", rows.first).uniform("row_count", rows.count);
        kernel.uniform("level", level).uniform("segments", offsets->size - 1).reduce(reducers, finish && level == 0);
        if (!middles.empty()) kernel.define("MIDDLES").states("middles", {middles}, access);
        if (level == 0 && !earlier.empty()) kernel.define("EARLIER").states("earlier", {earlier}, access);
        middles = kernel.build();
        if (alone)
            for (NodePtr& field : middles) field = view(target, field, {{{slots, 4}}}, {slots});
    }
    return middles;
}

} // namespace

AnyArray reduce_segments(const kernel::Reducer& reducer, const AnyArray& values, const Array<std::int32_t>& offsets,
                         std::int64_t longest) {
    const std::int64_t segments = offsets.size() - 1;
    const Shape shape = values.shape().with(0, segments);
    if (values.size() == 0 || shape.size() == 0) return dynamic::full(values.context(), shape, 0, values.dtype());
    const Target& target = target_of(values);
    const std::int64_t length = values.shape()[0];
    const std::int64_t width = values.size() / length;
    const Reducers reducers{kernel::share(reducer)};
    Nodes strips;
    for (const Range& columns : tiles(width, target.page() / 16)) {
        const std::int64_t most_rows = target.page() / columns.count;
        const std::vector<Range> groups = tiles(segments, std::min(most_rows, target.page() - 1));
        Nodes group_offsets;
        for (const Range& group : groups)
            group_offsets.push_back(part_of(offsets, {group.first, group.count + 1}).node());
        std::vector<Nodes> states(groups.size());
        for (const Range& rows : tiles(length, most_rows)) {
            const auto levels =
                pyramid(target, reducers, block(target, values.node(), width, rows, columns), columns.count, longest);
            const bool last = rows.first + rows.count == length;
            for (std::size_t i = 0; i < groups.size(); ++i)
                states[i] =
                    fold_levels(target, reducers, levels, columns.count, rows, group_offsets[i], states[i], last);
        }
        strips.push_back(join_each(target, states)[0]);
    }
    return beside(values, join(target, strips, segments), shape);
}

} // namespace tx::detail
