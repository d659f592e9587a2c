#include <texelate/ops/nearest/cells.hpp>

#include <texelate/ops/matmul/passes.hpp>
#include <texelate/ops/nearest/passes.hpp>
#include <texelate/ops/reduce/internal.hpp>
#include <texelate/ops/sort/sort.hpp>

namespace tx::detail {

std::optional<Cells> lazy_cells(const Array<float>& samples, std::int64_t nodes, const NearestOptions& options) {
    const plan::Target& target = target_of(samples);
    const std::int64_t rows = samples.shape()[0], depth = round_up(samples.shape()[1], 4);
    const bool cosine = options.metric == Metric::cosine;
    // A cell should fill several work groups, and finding the pivots should cost a small part of one search.
    const std::int64_t count = std::clamp<std::int64_t>(rows / 2048, 8, 128);
    const bool suits = options.metric == Metric::euclidean || (cosine && !options.gaps);
    if (!suits || !plan::may_be_narrow(target, rows, nodes, depth) || nodes < 3 * count ||
        rows > plan::most_samples(target, depth, nodes) || count * std::max(4 * nodes, depth) > target.page())
        return std::nullopt;

    Cells cells;
    Array<float> points = pad_rows(samples);
    if (cosine) {
        cells.factors = unit_factors(points);
        points = points * reshape(cells.factors, {rows, 1});
    }
    plan::LaunchBuilder pivots("nearest/pivots.comp.glsl", count * depth);
    pivots.stored("samples", points.node(), plan::Access::texels).outputs({DType::float32});
    pivots.uniform("rows", rows).uniform("depth", depth / 4).launch.groups = count;
    cells.pivots = reshape(Array<float>(samples.engine(), pivots.build()[0]), {count, depth});

    const Nearest homes = tx::nearest(points, cells.pivots, {.gaps = options.gaps});
    plan::LaunchBuilder keys("nearest/cell_keys.glsl", rows);
    keys.stored("pivot", homes.index.node(), plan::Access::texels).outputs({DType::int32});
    keys.stored("apart", homes.distance.node(), plan::Access::texels);
    if (options.gaps)
        keys.stored("missing", count_nonzero(isnan(points), {.axis = 1}).node(), plan::Access::texels).define("GAPS");
    const auto sorted =
        dynamic::sort(Array<std::int32_t>(samples.engine(), keys.build()[0]), {}, {.keys = Range{0, 256 * count}});
    cells.order = sorted.indices;
    cells.keys = Array<std::int32_t>(sorted.values);
    return cells;
}

std::optional<Cells> cells_of(const Array<float>& samples, std::int64_t nodes, const NearestOptions& options) {
    std::optional<Cells> cells = lazy_cells(samples, nodes, options);
    if (!cells) return cells;
    std::vector<AnyArray> parts{cells->pivots, cells->order, cells->keys};
    if (cells->factors.has_value()) parts.push_back(cells->factors);
    dynamic::evaluate(parts);
    return cells;
}

Nearest RepeatedSearch::nearest(const Array<float>& samples, const Array<float>& nodes, const NearestOptions& options) {
    if (options.exclude) return tx::nearest(samples, nodes, options);
    std::erase_if(cells_, [](const auto& entry) { return entry.first.expired(); });
    auto found = cells_.find(samples.node());
    if (found == cells_.end())
        found = cells_.emplace(samples.node(), cells_of(samples, nodes.shape()[0], options)).first;
    return detail::nearest(samples, nodes, options, found->second ? &*found->second : nullptr);
}

} // namespace tx::detail
