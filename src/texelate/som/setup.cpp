#include <texelate/som/detail/setup.hpp>

#include <texelate/array/creation.hpp>
#include <texelate/core/text.hpp>
#include <texelate/plot/charts.hpp>
#include <texelate/som/detail/columns.hpp>
#include <texelate/stream/tiles.hpp>

#include <cmath>

namespace tx::som::detail {
namespace {

/// The point nearest to `wanted` that can be subtracted from every value in a range and make none of them larger. So
/// the differences shed an offset that the values share, and an outlier costs the others none of their digits.
float harmless_origin(double wanted, const Moments& range) {
    return static_cast<float>(std::clamp(wanted, std::min(2 * range.highest, 0.0), std::max(2 * range.lowest, 0.0)));
}

/// Why distances between such features would overflow or vanish in float32, or "" if they would not.
std::string size_fault(const std::vector<Moments>& features, const std::vector<std::string>& names) {
    double widest = 0;
    for (std::size_t i = 0; i < features.size(); ++i) {
        const Moments& m = features[i];
        widest = std::max(widest, m.highest - m.lowest);
        if (widest * std::sqrt(features.size()) > 1e18)
            return concat("column '", names[i], "' runs from ", static_cast<float>(m.lowest), " to ",
                          static_cast<float>(m.highest), ", too far");
    }
    if (widest == 0 || widest >= 1e-14) return "";
    return concat("no column spans more than ", static_cast<float>(widest), ", too little");
}

/// The power of two by which to divide features that have such a fault, if the metric sees no scale.
float direction_unit(const std::vector<Moments>& features) {
    double largest = 0;
    for (const Moments& m : features) largest = std::max({largest, -m.lowest, m.highest});
    // The largest value ends up near the top of what is allowed, which leaves the most room for short rows.
    return std::ldexp(1.0f, std::max(std::ilogb(largest) - 46, -100));
}

} // namespace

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
    check(5 * codebook, io::host_memory_bytes(), "host memory");
    // Setting up a search runs nothing, but it does refuse rows that are too wide for the device.
    nearest(zeros(gpu, {1, features}), zeros(gpu, {1, features}));
}

void prepare(Net& net, Feed& feed, Model& model, const Survey& survey) {
    const Scaling scaling = model.options.scaling;
    if (scaling == Scaling::none && net.metric == Metric::cosine &&
        !size_fault(survey.features, model.features).empty())
        net.unit = direction_unit(survey.features);
    choose_scales(model, survey);
    std::vector<Moments> scaled;
    std::vector<float> centre(padded_width(net.features)), origin = centre;
    for (std::size_t i = 0; i < survey.features.size(); ++i) {
        const Moments& m = survey.features[i];
        float offset = model.offsets[i];
        const float scale = model.scales[i];
        // Only the cosine depends on where zero lies.
        if (scaling != Scaling::none && net.metric != Metric::cosine)
            offset = model.origins.emplace_back(harmless_origin(offset, m));
        const auto to = [&](double value) { return (value - offset) / scale / net.unit; };
        scaled.push_back({.lowest = to(m.lowest), .highest = to(m.highest)});
        centre[i] = to(m.mean);
        origin[i] = harmless_origin(to(m.mean), scaled[i]);
    }
    if (const std::string fault = size_fault(scaled, model.features); !fault.empty())
        throw ArgumentError(fault + " for float32 distances; scale the data");
    net.scaler = Scaler(net.gpu, model, net.unit);
    feed.scale(net.scaler);
    net.gaps = survey.gaps;
    net.centre = net.gpu.upload(centre);
    net.origin = net.gpu.upload(origin);
    net.weight_unit = weight_unit(survey.weights);
}

void add_remarks(Model& model, const Survey& survey) {
    std::vector<std::pair<double, std::string_view>> spreads;
    std::vector<std::string_view> empty;
    for (const ColumnSpan& column : columns_of(model)) {
        const std::size_t i = column.first;
        if (const double spread = spread_of(column, survey) / model.scales[i]; spread > 0)
            spreads.emplace_back(spread, column.name);
        if (survey.features[i].weight == 0) empty.push_back(model.features[i]);
    }
    if (!empty.empty())
        model.notes.push_back(concat("column '", empty[0],
                                     empty.size() > 1 ? concat("' and ", empty.size() - 1, " more have") : "' has",
                                     " no values, so the map learns nothing there"));
    if (const auto& outlier = survey.outlier)
        model.notes.push_back(concat("column '", model.features[outlier->feature], "' reaches ", outlier->value,
                                     ", while half of its values lie between about ", plot::rounded(outlier->low, 3),
                                     " and ", plot::rounded(outlier->high, 3),
                                     "; if that marks a missing value, say so with --missing, or NaN"));
    if (model.options.scaling != Scaling::none || spreads.empty()) return;
    // The lower quartile rather than the least, or the nearly blank corners of images would set this off.
    std::sort(spreads.begin(), spreads.end());
    const auto narrow = spreads[(spreads.size() - 1) / 4];
    const auto wide = spreads.back();
    if (wide.first > 10 * narrow.first)
        model.notes.push_back(concat("the columns differ greatly in spread: '", wide.second, "' varies ",
                                     plot::rounded(wide.first / narrow.first, 2), " times as much as '", narrow.second,
                                     "' and will dominate the map; --scale zscore gives each an equal say"));
}

void tell(const Control& control, const Progress& progress) {
    if (control.progress && !control.progress(progress)) throw Cancelled("stopped at the caller's request");
}

void watch(Net& net, Feed& feed, const Control& control, const std::function<Progress(std::int64_t)>& after) {
    const auto repeat = [&net, &control, after](std::int64_t rows) {
        net.poll = control.poll;
        if (control.progress && !control.poll) net.poll = [&control, last = after(rows)] { tell(control, last); };
    };
    repeat(0);
    feed.advanced = [&control, after, repeat](std::int64_t rows) {
        repeat(rows);
        tell(control, after(rows));
    };
}

} // namespace tx::som::detail
