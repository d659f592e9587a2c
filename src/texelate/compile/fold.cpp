#include <texelate/compile/fold.hpp>

#include <texelate/compile/views.hpp>

#include <algorithm>

namespace tx::plan {
namespace {

/// What shaders/fold/runs.glsl steps over.
enum class Unit {
    /// Texels whose four elements belong to one result.
    rows,
    /// Texels whose four elements belong to four results.
    columns,
    elements
};

Unit unit_of(const Extents& e) {
    if (e.inner % 4 == 0) return Unit::columns;
    return e.inner == 1 && e.length >= 4 && (e.outer == 1 || e.length % 4 == 0) ? Unit::rows : Unit::elements;
}

/// The number of units along the reduced axis.
std::int64_t unit_count(const Extents& e) { return unit_of(e) == Unit::rows ? e.length / 4 : e.length; }

/// Whether a fold on the compute back end reads enough to be worth the compile time of a longer shader.
bool is_large(const Target& target, const Extents& e) { return target.compute && e.size() >= 1 << 20; }

/// One pass that shortens the middle axis to `parts`. Part p takes the units p, p + parts, p + 2 parts and so on, which
/// keeps neighbouring invocations on neighbouring texels; or, if `ordered`, the p-th block.
LaunchBuilder runs(const Target& target, const Items& items, const Extents& e, std::int64_t parts, bool ordered,
                   bool large) {
    const Unit unit = unit_of(e);
    const std::int64_t units = unit_count(e);
    const std::int64_t run = ordered ? block_length / (unit == Unit::rows ? 4 : 1) : ceil_div(units, parts);
    LaunchBuilder kernel("fold/runs.glsl", e.outer * parts * e.inner);
    kernel.define("ROWS", unit == Unit::rows).define("COLUMNS", unit == Unit::columns);
    const bool unrolled = large && unit == Unit::columns;
    kernel.define("FOUR_AT_ONCE", unrolled);
    kernel.states("items", items,
                  unrolled                 ? Access::columns
                  : unit == Unit::elements ? Access::elements
                                           : Access::texels);
    kernel.uniform("units", units).axis("inner", e.inner).axis("parts", parts).uniform("run", run);
    kernel.uniform("part_step", ordered ? run : 1).uniform("unit_step", ordered ? 1 : parts);
    kernel.uniform("tail", unit == Unit::rows && !ordered ? e.length % 4 : 0);
    // Invocations that are above one another should read texels that are, since textures are stored in tiles.
    const std::int64_t source_width = target.width(e.size());
    const bool within_a_row = ordered ? e.inner < 4 * source_width : e.length * e.inner <= 4 * source_width;
    kernel.launch.width = std::max<std::int64_t>(
        within_a_row ? source_width * parts / e.length : source_width / (unit == Unit::rows ? 4 : 1), 1);
    return kernel;
}

/// One pass of the compute back end's whole-array fold, in which each work group takes a tile of the texture.
LaunchBuilder tiles_pass(const Target& target, const Items& items, std::int64_t length, bool one_group) {
    constexpr std::int64_t tile_width = 64;
    const std::int64_t texels = length / 4;
    const std::int64_t width = one_group ? tile_width : std::max(target.width(length), tile_width);
    const std::int64_t rows = std::max<std::int64_t>(texels / width, 1);
    // About 4,096 groups fill a large GPU, and leave states that one group can finish.
    const std::int64_t tile_rows = one_group ? rows : round_up(ceil_div(texels, 4096 * tile_width), 16);
    const std::int64_t groups = width / tile_width * ceil_div(rows, tile_rows);
    LaunchBuilder kernel("fold/tiles.comp.glsl", one_group ? 1 : 4 * groups);
    kernel.states("items", items, Access::texels).uniform("texels", texels).uniform("tail", length % 4);
    kernel.uniform("width", width)
        .uniform("rows", rows)
        .uniform("tile_rows", tile_rows)
        .uniform("slots", one_group ? 1 : 4);
    kernel.launch.groups = groups;
    return kernel;
}

std::int64_t choose_parts(const Extents& e, bool large) {
    // A large fold takes longer runs, and so fewer passes, as long as enough results are left to keep the GPU busy.
    // Along rows each result reads four times as much, so a quarter as many will do.
    const std::int64_t units = unit_count(e);
    const std::int64_t least = unit_of(e) == Unit::columns ? 32 : 16;
    const std::int64_t results = unit_of(e) == Unit::rows ? 1 << 18 : 1 << 20;
    const std::int64_t run = large ? std::clamp<std::int64_t>(units * e.outer * e.inner / results, least, 256) : 16;
    if (units <= 2 * run) return 1;
    return round_up(ceil_div(units, run), 4); // A multiple of 4, so that the next pass can read whole texels.
}

/// Folds items that fit one page; `first` is the position of the first along the whole reduced axis.
Nodes fold_page(const Target& target, const Reducers& reducers, Items items, Extents e, std::int64_t first,
                bool finish) {
    for (const bool large = is_large(target, e);;) {
        const bool tiled = target.compute && e.outer == 1 && e.inner == 1 && e.length >= 4;
        const bool one_group = e.length <= 32768;
        const std::int64_t parts = tiled ? 0 : choose_parts(e, large);
        const bool last = tiled ? one_group : parts == 1;
        LaunchBuilder kernel =
            tiled ? tiles_pass(target, items, e.length, one_group) : runs(target, items, e, parts, false, large);
        kernel.uniform("first_low", first).uniform("first_high", first >> 32).reduce(reducers, last && finish);
        items = {kernel.build()};
        if (last) return items.arrays;
        e.length = items.arrays[0]->size / (e.outer * e.inner);
    }
}

template <class Cut> Items cut_each(const Items& items, const Cut& cut) {
    Items result{{}, items.lift};
    for (std::size_t i = 0; i < items.arrays.size(); ++i) {
        const auto twin = std::find(items.arrays.begin(), items.arrays.end(), items.arrays[i]) - items.arrays.begin();
        result.arrays.push_back(twin < std::ssize(result.arrays) ? result.arrays[twin] : cut(items.arrays[i]));
    }
    return result;
}

} // namespace

Nodes fold(const Target& target, const Reducers& reducers, const Items& items, const Extents& extents) {
    const std::int64_t length = extents.length;
    const std::int64_t inner = extents.inner;
    const std::int64_t page = target.page();
    if (extents.size() <= page) return fold_page(target, reducers, items, extents, 0, true);

    std::vector<Nodes> results;
    if (length * inner <= page) {
        for (const Range& rows : tiles(extents.outer, page / (length * inner))) {
            auto cut = [&](const NodePtr& x) { return block(target, x, length * inner, rows, {0, length * inner}); };
            results.push_back(fold_page(target, reducers, cut_each(items, cut), {rows.count, length, inner}, 0, true));
        }
        return join_each(target, results);
    }
    // The reduced axis itself crosses pages: fold each tile of it to a state, and then fold the states.
    for (std::int64_t outer = 0; outer < extents.outer; ++outer) {
        for (const Range& columns : tiles(inner, inner <= page / 2 ? inner : page / std::min(length, block_length))) {
            std::vector<Nodes> states;
            const std::vector<Range> parts = tiles(length, page / columns.count);
            for (const Range& rows : parts) {
                auto cut = [&](const NodePtr& x) {
                    return block(target, x, inner, {outer * length + rows.first, rows.count}, columns);
                };
                states.push_back(fold_page(target, reducers, cut_each(items, cut), {1, rows.count, columns.count},
                                           rows.first, parts.size() == 1));
            }
            results.push_back(parts.size() == 1 ? states[0]
                                                : fold(target, reducers, {join_each(target, states)},
                                                       {1, std::ssize(states), columns.count}));
        }
    }
    return join_each(target, results);
}

Items fold_blocks(const Target& target, const Reducers& reducers, const Items& items, const Extents& extents) {
    return {runs(target, items, extents, extents.length / block_length, true, is_large(target, extents))
                .reduce(reducers, false)
                .build()};
}

} // namespace tx::plan
