#include <texelate/compile/views.hpp>

#include <texelate/compile/builder.hpp>
#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>

#include <algorithm>
#include <bit>

namespace tx::plan {
namespace {

using graph::View;

/// Drops axes of length 1 and merges neighbours that step as one, which leaves the shader less to divide.
void simplify(View& view) {
    std::vector<View::Axis> axes;
    for (const View::Axis& axis : view.axes) {
        if (axis.length == 1) continue;
        const bool merges = !axes.empty() && axes.back().stride == axis.length * axis.stride &&
                            (axes.size() == 1 || axes.back().length * axis.length <= longest_inner_axis);
        if (merges) {
            axes.back() = {axes.back().length * axis.length, axis.stride};
        } else {
            axes.push_back(axis);
        }
    }
    if (axes.size() == 1 && axes[0].stride == 0) axes.clear();
    for (std::size_t i = 1; i < axes.size(); ++i)
        if (axes[i].length > longest_inner_axis && axes[i].stride != 0)
            throw LimitError(concat("only the first axis of a view may be longer than ", longest_inner_axis,
                                    ", but an inner one has length ", axes[i].length));
    view.axes = std::move(axes);
}

/// The first and the last source page that the view's elements `first` to `last` can touch.
std::pair<std::int64_t, std::int64_t> touched(const Target& target, const NodePtr& x, const View& view,
                                              std::int64_t first, std::int64_t last) {
    const auto from = coordinates(view, first);
    const auto to = coordinates(view, last);
    std::int64_t lowest = view.offset;
    std::int64_t highest = view.offset + (view.pick.length - 1) * view.pick.stride;
    bool whole = false;
    for (std::size_t i = 0; i < from.size(); ++i) {
        const std::int64_t a = (whole ? 0 : from[i]) * view.axes[i].stride;
        const std::int64_t b = (whole ? view.axes[i].length - 1 : to[i]) * view.axes[i].stride;
        lowest += std::min(a, b);
        highest += std::max(a, b);
        whole = whole || from[i] != to[i];
    }
    auto page = [&](std::int64_t position) {
        return std::clamp<std::int64_t>(position, 0, x->size - 1) / target.page();
    };
    return {page(lowest), page(highest)};
}

/// One page of a view of a paged array: each pass takes what one source page holds, and keeps the rest.
NodePtr gather(const Target& target, const NodePtr& x, const View& view, const Range& part, const NodePtr& indices,
               Nodes& sources) {
    const auto origin = coordinates(view, part.first);
    std::vector<Argument> axes;
    std::int64_t offset = view.offset;
    auto add_stride = [&](std::int64_t stride) {
        axes.push_back({static_cast<std::uint32_t>(stride), static_cast<std::uint32_t>(stride >> 32), 0, 0});
    };
    for (std::size_t i = view.axes.size(); i-- > 1;) {
        axes.push_back(view_axis(view.axes[i], origin[i]));
        add_stride(view.axes[i].stride);
    }
    const auto inner_axes = std::ssize(axes) / 2;
    add_stride(view.axes.empty() ? 0 : view.axes[0].stride);
    add_stride(view.pick.stride);
    if (!view.axes.empty()) offset += origin[0] * view.axes[0].stride;

    const NodePtr picks = indices ? page_of(target, indices, part.first / target.page()) : nullptr;
    const auto [first, last] = touched(target, x, view, part.first, part.first + part.count - 1);
    NodePtr result;
    for (std::int64_t page = first; page <= last; ++page) {
        if (!sources[page]) sources[page] = page_of(target, x, page);
        const std::int64_t start = offset - page * target.page();
        LaunchBuilder kernel("engine/gather.glsl", part.count);
        kernel.stored("source", sources[page], Access::elements).outputs({x->dtype});
        kernel.typed(x->dtype).define(concat("INNER_AXES ", inner_axes));
        kernel.uniform("start_low", start)
            .uniform("start_high", start >> 32)
            .uniform("source_size", sources[page]->size);
        kernel.launch.vectors.emplace_back("axes", axes);
        if (picks) kernel.define("PICKS").stored("picks", picks, Access::texels);
        // The first pass has nothing to keep; any page serves, and saves compiling another program.
        result = kernel.stored("earlier", result ? result : sources[page], Access::texels).build()[0];
    }
    return result;
}

/// A few matrices side by side, as one expression that picks a part by column.
NodePtr select_part(const Target& target, const Nodes& parts, std::int64_t rows) {
    std::int64_t width = 0;
    for (const NodePtr& part : parts) width += part->size / rows;
    const Shape shape{rows * width};
    const NodePtr column = view(target, graph::positions({width}), {{{rows, 0}, {width, 1}}}, shape);
    NodePtr result;
    std::int64_t start = 0;
    for (const NodePtr& part : parts) {
        const std::int64_t own = part->size / rows;
        const NodePtr placed = view(target, part, {{{rows, own}, {width, 1}}, -start, {0, 0}, true}, shape);
        const NodePtr edge = graph::constant(static_cast<double>(start), DType::uint32);
        result = !result
                     ? placed
                     : graph::call("where", "select", part->dtype,
                                   {graph::call("less", "compare", DType::boolean, {column, edge}), result, placed});
        start += own;
    }
    return result;
}

/// Parts end to end, page by page.
NodePtr join_pages(const Target& target, const Nodes& parts, std::int64_t size) {
    target.expect_room(size);
    Nodes pages;
    std::size_t next = 0;
    std::int64_t used = 0;
    for (const Range& page : tiles(size, target.page())) {
        Nodes pieces;
        for (std::int64_t room = page.count; room > 0;) {
            const std::int64_t count = std::min(room, parts[next]->size - used);
            pieces.push_back(range(target, parts[next], used, count));
            room -= count;
            used = (used + count) % parts[next]->size;
            next += used == 0;
        }
        pages.push_back(join(target, pieces));
    }
    return graph::make(graph::Pages{}, parts[0]->dtype, {size}, std::move(pages));
}

} // namespace

NodePtr view(const Target& target, const NodePtr& x, View how, const Shape& shape, const NodePtr& indices) {
    const std::int64_t size = shape.size();
    if (size == 0) return graph::constant(0, x->dtype, shape);
    if (x->as<graph::Constant>()) return graph::alias(x, shape);
    simplify(how);
    const bool flat = !indices && (size == 1 || (how.axes.size() == 1 && how.axes[0].stride == 1));
    if (flat && how.offset == 0 && size == x->size) return graph::alias(x, shape);
    if (x->size <= target.page())
        return graph::make(std::move(how), x->dtype, shape, indices ? Nodes{x, indices} : Nodes{x});

    if (const auto [first, last] = touched(target, x, how, 0, size - 1); first == last) {
        how.offset -= first * target.page();
        return view(target, page_of(target, x, first), std::move(how), shape, indices);
    }
    target.expect_room(size);
    Nodes pages;
    Nodes sources(ceil_div(x->size, target.page()));
    const bool aligned = flat && !how.overhangs && how.offset % target.page() == 0;
    for (const Range& part : tiles(size, target.page()))
        pages.push_back(aligned ? range(target, x, how.offset + part.first, part.count)
                                : gather(target, x, how, part, indices, sources));
    return graph::make(graph::Pages{}, x->dtype, shape, std::move(pages));
}

NodePtr page_of(const Target& target, const NodePtr& x, std::int64_t number) {
    const Shape shape{std::min(target.page(), x->size - number * target.page())};
    if (x->size <= target.page() || x->as<graph::Constant>()) return graph::alias(x, shape);
    return graph::make(graph::PageOf{number}, x->dtype, shape, {x});
}

Nodes pages_of(const Target& target, const NodePtr& x) {
    Nodes pages;
    for (std::int64_t page = 0; page * target.page() < x->size; ++page) pages.push_back(page_of(target, x, page));
    return pages;
}

Nodes by_rows(const Target& target, const NodePtr& x, std::int64_t length,
              const std::function<Nodes(const NodePtr&)>& function) {
    target.expect_room(x->size);
    std::vector<Nodes> results;
    for (const Range& part : tiles(x->size, std::max(target.page() / length * length, length)))
        results.push_back(function(range(target, x, part.first, part.count)));
    return join_each(target, results);
}

NodePtr range(const Target& target, const NodePtr& x, std::int64_t first, std::int64_t count) {
    return view(target, x, {{{count, 1}}, first}, {count});
}

NodePtr block(const Target& target, const NodePtr& x, std::int64_t width, const Range& rows, const Range& columns) {
    return view(target, x, {{{rows.count, width}, {columns.count, 1}}, rows.first * width + columns.first},
                {rows.count * columns.count});
}

NodePtr join(const Target& target, const Nodes& parts, std::int64_t rows) {
    std::int64_t size = 0;
    for (const NodePtr& part : parts) size += part->size;
    if (parts.size() == 1) return graph::alias(parts[0], {size});
    if (rows == 1 && size > target.page()) return join_pages(target, parts, size);
    constexpr std::int64_t most_parts = 4;
    if (std::ssize(parts) <= most_parts) return select_part(target, parts, rows);
    // Many parts are joined as a tree of stored groups, which all use the same few programs.
    Nodes groups;
    for (const Range& group : tiles(std::ssize(parts), most_parts)) {
        const auto first = parts.begin() + group.first;
        const NodePtr joined = join(target, {first, first + group.count}, rows);
        const bool one_page = joined->size <= target.page();
        groups.push_back(one_page ? graph::make(graph::Pages{}, joined->dtype, joined->shape, {joined}) : joined);
    }
    return join(target, groups, rows);
}

Nodes join_each(const Target& target, const std::vector<Nodes>& lists, std::int64_t rows) {
    Nodes joined;
    for (std::size_t i = 0; i < lists[0].size(); ++i) {
        Nodes parts;
        for (const Nodes& list : lists) parts.push_back(list[i]);
        joined.push_back(join(target, parts, rows));
    }
    return joined;
}

std::vector<Range> tiles(std::int64_t length, std::int64_t most) {
    std::vector<Range> result;
    for (std::int64_t first = 0; first < length; first += most)
        result.push_back({first, std::min(most, length - first)});
    return result;
}

std::vector<std::int64_t> coordinates(const View& view, std::int64_t position) {
    std::vector<std::int64_t> result(view.axes.size());
    for (std::size_t i = result.size(); i-- > 0;) {
        result[i] = position % view.axes[i].length;
        position /= view.axes[i].length;
    }
    return result;
}

Argument axis_words(std::int64_t length, std::int64_t last_word) {
    const auto divisor = static_cast<std::uint64_t>(length);
    const auto shift = static_cast<std::uint32_t>(std::bit_width(divisor - 1));
    const std::uint64_t multiplier = (((std::uint64_t{1} << shift) - divisor) << 32) / divisor + 1;
    return {static_cast<std::uint32_t>(length), static_cast<std::uint32_t>(multiplier), shift,
            static_cast<std::uint32_t>(last_word)};
}

Argument view_axis(const View::Axis& axis, std::int64_t origin) {
    // An over-long axis has stride 0, so all that matters is how far the page is from its end.
    const std::int64_t length = std::min(axis.length, longest_inner_axis);
    return axis_words(length, std::max<std::int64_t>(origin - (axis.length - length), 0));
}

} // namespace tx::plan
