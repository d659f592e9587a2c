#include <texelate/som/detail/setup.hpp>

#include <texelate/array/creation.hpp>
#include <texelate/core/text.hpp>
#include <texelate/plot/charts.hpp>
#include <texelate/stream/tiles.hpp>

#include <cmath>

namespace tx::som::detail {

Grid choose_grid(const Options& options, std::int64_t rows, std::int64_t features) {
    Grid grid = options.grid;
    const io::Codebook& start = options.codebook;
    const bool given = options.start == Start::codebook;
    const double nodes = given ? start.rows * start.cols : std::min(5 * std::sqrt(rows), 4096.0);
    const auto side = [](double length) { return static_cast<int>(std::clamp(std::round(length), 1.0, 1e9)); };
    if (grid.rows == 0) {
        grid.rows = side(grid.cols > 0 ? nodes / grid.cols : given ? start.rows : std::sqrt(nodes));
        if (!given && grid.toroid && grid.lattice == Lattice::hex) grid.rows += grid.rows % 2;
    }
    if (grid.cols == 0) grid.cols = side(nodes / grid.rows);
    grid.check();
    if (given && start.features != features)
        throw ShapeError(
            concat("the starting codebook has ", start.features, " features, and the data has ", features));
    // A plain list of nodes is read as one row, and suits any grid of as many.
    if (given && (nodes != grid.nodes() || (start.rows != 1 && start.rows != grid.rows)))
        throw ShapeError(concat("the starting codebook has ", start.rows, " x ", start.cols, " nodes, and the map has ",
                                grid.rows, " x ", grid.cols));
    return grid;
}

void check_room(const Context& gpu, const Grid& grid, std::int64_t features) {
    const double codebook = 1.0 * sizeof(float) * grid.nodes() * features;
    const auto check = [&](double needed, double free, std::string_view memory) {
        if (needed > free)
            throw LimitError(concat("a map of ", grid.rows, " x ", grid.cols, " nodes and ", features,
                                    " features has a ", bytes_text(codebook), " codebook and needs ",
                                    bytes_text(needed), " of ", memory, ", where there is room for ",
                                    bytes_text(free)));
    };
    check(map_bytes(grid.nodes(), features), stream::memory_budget(gpu), "GPU memory");
    check(3 * codebook, io::host_memory_bytes(), "host memory");
    // Setting up a search runs nothing, but it does refuse rows that are too wide for the device.
    nearest(zeros(gpu, {1, features}), zeros(gpu, {1, features}));
}

void prepare(Net& net, Feed& feed, Model& model, const Survey& survey) {
    const Scaling scaling = model.options.scaling;
    for (const Moments& m : survey.features) {
        const float offset = scaling == Scaling::zscore ? m.mean : scaling == Scaling::minmax ? m.lowest : 0;
        float scale = scaling == Scaling::zscore ? m.spread() : scaling == Scaling::minmax ? m.highest - m.lowest : 1;
        if (!std::isnormal(scale)) scale = 1; // A constant column stays constant.
        model.offsets.push_back(offset);
        model.scales.push_back(scale);
        // Only the cosine depends on where zero lies.
        if (scaling != Scaling::none && model.options.metric != Metric::cosine)
            model.origins.push_back(harmless_origin(offset, m.lowest, m.highest));
    }
    if (scaling == Scaling::none) net.unit = direction_unit(survey, net.metric);
    const std::vector<float> scales = net.unit == 1 ? model.scales : std::vector(net.features, net.unit);
    const Survey scaled = rescaled(survey, model.origins.empty() ? model.offsets : model.origins, scales);
    check_magnitudes(scaled, model.features);
    net.scaler = Scaler(feed.gpu(), model, net.unit);
    feed.scale(net.scaler);
    net.gaps = survey.gaps;
    net.centre = means(feed.gpu(), scaled);
    net.origin = origins(feed.gpu(), scaled);
    net.weight_unit = survey.weights.unit();
}

std::vector<std::string> remarks(const Model& model, const Survey& survey) {
    std::vector<std::string> found;
    std::vector<std::pair<double, std::string_view>> spreads;
    std::vector<std::string_view> empty;
    for (std::size_t i = 0; i < model.features.size(); ++i) {
        if (survey.features[i].spread() > 0) spreads.emplace_back(survey.features[i].spread(), model.features[i]);
        if (survey.features[i].weight == 0) empty.push_back(model.features[i]);
    }
    if (!empty.empty())
        found.push_back(concat("column '", empty[0],
                               empty.size() > 1 ? concat("' and ", empty.size() - 1, " more have") : "' has",
                               " no values, so the map learns nothing there"));
    if (const auto outlier = find_outlier(survey))
        found.push_back(concat("column '", model.features[outlier->feature], "' reaches ", outlier->value,
                               ", while half of its values lie between about ", plot::rounded(outlier->low, 3), " and ",
                               plot::rounded(outlier->high, 3),
                               "; if that marks a missing value, say so with --missing, or NaN"));
    if (model.options.scaling != Scaling::none || spreads.empty()) return found;
    // The lower quartile rather than the least, or the nearly blank corners of images would set this off.
    std::sort(spreads.begin(), spreads.end());
    const auto narrow = spreads[(spreads.size() - 1) / 4];
    const auto wide = spreads.back();
    if (wide.first > 10 * narrow.first)
        found.push_back(concat("the columns differ greatly in spread: '", wide.second, "' varies ",
                               plot::rounded(wide.first / narrow.first, 2), " times as much as '", narrow.second,
                               "' and will dominate the map; --scale zscore gives each an equal say"));
    return found;
}

void tell(const Control& control, const Progress& progress) {
    if (control.progress && !control.progress(progress)) throw Cancelled("stopped at the caller's request");
}

} // namespace tx::som::detail
