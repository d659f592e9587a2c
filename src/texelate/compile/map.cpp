#include <texelate/compile/map.hpp>

#include <texelate/compile/views.hpp>

#include <algorithm>

namespace tx::plan {
namespace {

/// How far apart two elements of a view lie that are neighbours in its input, or 0 if none are.
std::int64_t neighbours_apart(const graph::View& view) {
    std::int64_t distance = 1;
    for (auto axis = view.axes.rbegin(); axis != view.axes.rend(); distance *= axis++->length)
        if (axis->stride == 1 || axis->stride == -1) return distance;
    return 0;
}

/// The greatest such distance among the views in x that step across their inputs' rows, or 0 if there is none.
std::int64_t turned_row_length(const PagesOf& pages_of, const graph::Node& x) {
    std::int64_t length = 0;
    std::vector<const graph::Node*> nodes{&x};
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const graph::Node& node = *nodes[i];
        if (pages_of(node)) continue;
        if (const auto* view = node.as<graph::View>()) {
            if (!view->axes.empty() && view->axes.back().stride != 0)
                length = std::max(length, neighbours_apart(*view));
            continue;
        }
        for (const NodePtr& input : node.inputs)
            if (std::ranges::count(nodes, input.get()) == 0) nodes.push_back(input.get());
    }
    return length;
}

} // namespace

graph::LaunchPtr map_launch(const Target& target, const PagesOf& pages_of, const graph::Node& x, std::int64_t size) {
    constexpr std::int64_t block_rows = 16, block_columns = 32;
    kernel::Launch launch{
        {.file = "engine/map.glsl", .inputs = {{"value", kernel::Access::texels, false}}, .outputs = {x.dtype}}};
    const std::int64_t length = target.compute && is_large(target, size) ? turned_row_length(pages_of, x) : 0;
    if (length >= block_columns && size >= block_rows * length) {
        const std::int64_t blocks = ceil_div(length, block_columns);
        launch.file = "engine/turned_map.comp.glsl";
        launch.uniforms = {{"row_length", static_cast<std::uint32_t>(length)}};
        launch.vectors = {{"blocks", {axis_words(blocks)}}};
        launch.groups = blocks * ceil_div(size, block_rows * length);
    }
    return kernel::share(std::move(launch));
}

} // namespace tx::plan
