#include <texelate/ops/scan/passes.hpp>

#include <texelate/compile/views.hpp>
#include <texelate/core/text.hpp>

#include <algorithm>

namespace tx::plan {
namespace {

struct Scanned {
    Nodes results;
    /// The scanned block totals; for a full page, the last of them is the state of everything so far.
    Items blocks;
};

/// Scans rows that fit one page, continuing from the last of the states in `earlier` if there are any.
Scanned scan_page(const Target& target, const Reducers& reducers, const Items& items, std::int64_t length,
                  const Items& earlier, bool finish) {
    const std::int64_t size = items.arrays[0]->size;
    LaunchBuilder kernel("scan/sweep.glsl", size);
    kernel.states("items", items, Access::texels).uniform("row_length", length).reduce(reducers, finish);
    Items blocks;
    if (length > block_length) {
        const Items totals = fold_blocks(target, reducers, items, {size / length, length, 1});
        blocks.arrays = scan_page(target, reducers, totals, length / block_length, earlier, false).results;
        kernel.define("BLOCKS").states("blocks", blocks, Access::elements);
    }
    if (!earlier.arrays.empty())
        kernel.define("EARLIER")
            .states("earlier", earlier, Access::elements)
            .uniform("last_earlier", earlier.arrays[0]->size - 1);
    return {kernel.build(), blocks};
}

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

        LaunchBuilder kernel("scan/segments.glsl", alone ? 4 * slots : slots);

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

NodePtr scan(const Target& target, const kernel::Reducer& reducer, const NodePtr& x, std::int64_t length) {
    target.expect_room(x->size);
    const Reducers reducers{kernel::share(reducer)};
    Nodes results;
    for (const Range& rows : tiles(x->size / length, std::max<std::int64_t>(target.page() / length, 1))) {
        Items earlier;
        for (const Range& columns : tiles(length, target.page())) {
            const Items items{{block(target, x, length, rows, columns)}, true};
            Scanned scanned = scan_page(target, reducers, items, columns.count, earlier, true);
            results.push_back(scanned.results[0]);
            earlier = std::move(scanned.blocks);
        }
    }
    return join(target, results);
}

NodePtr fold_segments(const Target& target, const kernel::Reducer& reducer, const NodePtr& x, std::int64_t width,
                      const NodePtr& offsets, std::int64_t longest) {
    const Reducers reducers{kernel::share(reducer)};
    const std::int64_t segments = offsets->size - 1;
    Nodes strips;
    for (const Range& columns : tiles(width, target.page() / 16)) {
        const std::int64_t most_rows = target.page() / columns.count;
        const std::vector<Range> groups = tiles(segments, std::min(most_rows, target.page() - 1));
        Nodes group_offsets;
        for (const Range& group : groups) group_offsets.push_back(range(target, offsets, group.first, group.count + 1));
        std::vector<Nodes> states(groups.size());
        for (const Range& rows : tiles(x->size / width, most_rows)) {
            const auto levels =
                pyramid(target, reducers, block(target, x, width, rows, columns), columns.count, longest);
            const bool last = rows.first + rows.count == x->size / width;
            for (std::size_t i = 0; i < groups.size(); ++i)
                states[i] =
                    fold_levels(target, reducers, levels, columns.count, rows, group_offsets[i], states[i], last);
        }
        strips.push_back(join_each(target, states)[0]);
    }
    return join(target, strips, segments);
}

NodePtr pack_bits(const Target& target, const NodePtr& x, const NodePtr& same) {
    LaunchBuilder kernel("scan/pack_bits.glsl", ceil_div(x->size, 32));
    kernel.fused(same ? "keys" : "mask", x, Access::texels).uniform("size", x->size).outputs({DType::uint32});
    if (same) kernel.define("STARTS").typed(x->dtype).launch.function = same;
    kernel.launch.width = ceil_div(target.width(x->size), 32);
    return kernel.build()[0];
}

} // namespace tx::plan
