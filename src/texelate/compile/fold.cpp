#include <texelate/compile/fold.hpp>

#include <texelate/compile/pass.hpp>
#include <texelate/compile/views.hpp>

#include <algorithm>
#include <bit>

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

/// The logarithm of the greatest power of two that is at most x.
int bits_of(std::int64_t x) { return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(x))) - 1; }

/// The number of units along the reduced axis.
std::int64_t unit_count(const Extents& e) { return unit_of(e) == Unit::rows ? e.length / 4 : e.length; }

/// Whether a fold takes the ways that are tuned for the compute back end.
bool is_tuned(const Target& target, const Extents& e) { return target.compute && is_large(target, e.size()); }

/// Whether a fold down columns can read whole texels although its rows are not: four rows together always are.
bool wraps_in_texels(const Extents& e, std::int64_t parts) {
    return e.inner > 1 && parts % 4 == 0 && (e.outer == 1 || e.length * e.inner % 4 == 0);
}

/// One pass that shortens the middle axis to `parts`. Part p takes the units p, p + parts, p + 2 parts and so on, which
/// keeps neighbouring invocations on neighbouring texels; or, if `ordered`, the p-th block.
LaunchBuilder runs(const Target& target, const Items& items, const Extents& e, std::int64_t parts, bool ordered,
                   bool large) {
    const Unit unit = large && !ordered && wraps_in_texels(e, parts) ? Unit::columns : unit_of(e);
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

/// The compute back end's fold of a whole page, in which work groups take tiles of the texture.
LaunchBuilder tiles_pass(const Target& target, const Items& items, std::int64_t length) {
    constexpr std::int64_t tile_width = 8;
    constexpr std::int64_t tile_rows = 128;
    static_assert(resident_groups <= 3 * 256, "the last group has three states for each invocation");
    static_assert(128 * (resident_groups + 1) <= scratch_bytes, "a padded state takes up to 128 bytes");
    const std::int64_t texels = length / 4;
    const bool one_group = length <= 32768;
    // A texture that is lower than a tile is read as a narrower one.
    const std::int64_t width =
        one_group ? tile_width : std::min(target.width(length), std::int64_t{1} << bits_of(texels / tile_rows));
    const std::int64_t across = width / tile_width;
    const std::int64_t groups =
        one_group ? 1 : std::min<std::int64_t>(texels / (width * tile_rows) * across, resident_groups);
    LaunchBuilder kernel("fold/tiles.comp.glsl", 1);
    kernel.states("items", items, Access::texels).uniform("texels", texels).uniform("tail", length % 4);
    kernel.uniform("width_bits", bits_of(width)).uniform("tiles", ceil_div(texels, width * tile_rows) * across);
    kernel.uniform("groups", groups).launch.groups = groups;
    kernel.launch.posts = kernel::Posts::results;
    return kernel;
}

/// The texels in a segment of shaders/fold/rows.glsl, or 0 if that is not the way to start this large fold.
std::int64_t segment_length(const Extents& e) {
    // Rows whose length is a power of two lie above one another in the texture as it is.
    if (e.inner > 1 || e.length < 16 || std::has_single_bit(static_cast<std::uint64_t>(e.length))) return 0;
    // Longer segments leave fewer states, but there must be enough of them to keep the GPU busy.
    const std::int64_t wanted = std::clamp<std::int64_t>(e.size() >> 21, 4, 32);
    return std::int64_t{1} << bits_of(std::min(wanted, e.length / 4));
}

/// The first pass of a large fold along rows, which leaves two states for each segment.
LaunchBuilder rows_pass(const Target& target, const Items& items, const Extents& e, std::int64_t segment) {
    LaunchBuilder kernel("fold/rows.glsl", 4 * ceil_div(e.size(), 8 * segment));
    kernel.define("SHIFTED", e.length % 4 != 0).states("items", items, Access::columns);
    kernel.axis("row", e.length).uniform("segment", segment).uniform("segments", 2);
    kernel.launch.width = std::max<std::int64_t>(target.width(e.size()) / (2 * segment), 1);
    return kernel;
}

/// The only pass of a large fold along rows of a few elements.
LaunchBuilder short_rows_pass(const Target& target, const Items& items, const Extents& e) {
    LaunchBuilder kernel("fold/short_rows.glsl", e.outer);
    kernel.states("items", items, Access::columns).uniform("row_length", e.length);
    kernel.launch.width = target.width(e.size()) / e.length;
    return kernel;
}

/// The later passes of a large fold along an axis. With a segment's length, the states are those of rows_pass() and
/// the extents those of its input.
Nodes fold_in_teams(const Reducers& reducers, Items states, Extents e, std::int64_t segment, bool finish) {
    for (;; segment = 0) {
        const std::int64_t units = segment > 0 ? e.length / (4 * segment) : e.length; // A row has no fewer pieces.
        const std::int64_t results = e.outer * e.inner;
        // A member takes about four states, which it fetches at once; or up to 32, if that saves a pass.
        const int team_bits = bits_of(std::clamp<std::int64_t>(units / 4, 1, 64));
        const std::int64_t parts = units <= 64 * 32 ? 1 : units / (64 * 8);
        LaunchBuilder kernel("fold/teams.comp.glsl", results * parts);
        kernel.define("PIECES", segment > 0).states("items", states, Access::elements);
        kernel.axis("inner", e.inner).axis("parts", parts).uniform("team_bits", team_bits);
        if (segment > 0) kernel.uniform("row_length", e.length).uniform("segment_bits", bits_of(segment));
        if (segment == 0) kernel.uniform("units", units);
        kernel.launch.groups = ceil_div(results * parts << team_bits, 256);
        states = {kernel.reduce(reducers, parts == 1 && finish).build()};
        if (parts == 1) return states.arrays;
        e.length = parts;
    }
}

std::int64_t choose_parts(const Extents& e, bool large) {
    // A large fold takes longer runs, and so fewer passes, as long as enough results are left to keep the GPU busy.
    // Along rows each result reads four times as much, so half as many will do.
    const std::int64_t units = unit_count(e);
    const bool columns = unit_of(e) == Unit::columns || (large && wraps_in_texels(e, 4));
    const std::int64_t least = columns ? 32 : 16;
    const std::int64_t results = unit_of(e) == Unit::rows ? 1 << 19 : 1 << 20;
    const std::int64_t run = large ? std::clamp<std::int64_t>(units * e.outer * e.inner / results, least, 256) : 16;
    if (units <= 2 * run) return 1;
    return round_up(ceil_div(units, run), 4); // A multiple of 4, so that the next pass can read whole texels.
}

/// Folds items that fit one page; `first` is the position of the first along the whole reduced axis.
Nodes fold_page(const Target& target, const Reducers& reducers, Items items, Extents e, std::int64_t first,
                bool finish) {
    const bool large = is_tuned(target, e);
    // Only a fold with one row in the page starts past position 0.
    if (is_large(target, e.size()) && e.outer > 1 && e.inner == 1 && e.length < 20 && e.length % 4 != 0)
        return short_rows_pass(target, items, e).reduce(reducers, finish).build();
    if (const std::int64_t segment = large && e.outer > 1 ? segment_length(e) : 0) {
        items = {rows_pass(target, items, e, segment).reduce(reducers, false).build()};
        return fold_in_teams(reducers, items, e, segment, finish);
    }
    for (;;) {
        const bool tiled = target.compute && e.outer == 1 && e.inner == 1 && e.length >= 4;
        const std::int64_t parts = tiled ? 1 : choose_parts(e, large);
        const bool last = parts == 1;
        LaunchBuilder kernel =
            tiled ? tiles_pass(target, items, e.length) : runs(target, items, e, parts, false, large);
        kernel.uniform("first_low", first).uniform("first_high", first >> 32).reduce(reducers, last && finish);
        items = {kernel.build()};
        if (last) return items.arrays;
        e.length = items.arrays[0]->size / (e.outer * e.inner);
        if (large) return fold_in_teams(reducers, items, e, 0, finish);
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
    return {runs(target, items, extents, extents.length / block_length, true, is_tuned(target, extents))
                .reduce(reducers, false)
                .build()};
}

} // namespace tx::plan
