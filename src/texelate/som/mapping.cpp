// Placing new rows on a trained map.
#include <texelate/som/som.hpp>

#include <texelate/core/text.hpp>
#include <texelate/plot/charts.hpp>
#include <texelate/som/detail/setup.hpp>

#include <numeric>
#include <unordered_map>

namespace tx::som {
namespace {

/// The position in the table of each of the model's features, or nothing if they are all in order.
std::vector<std::int32_t> match_columns(const Model& model, const Table& table) {
    const bool by_name = model.named && table.named;
    if (table.names == model.features || (!by_name && table.names.size() == model.features.size())) return {};
    std::unordered_map<std::string_view, std::int32_t> places;
    for (const std::string& name : table.names) places.emplace(name, places.size());
    std::vector<std::int32_t> columns;
    for (const std::string& name : model.features) {
        const auto found = places.find(name);
        if (found == places.end() && by_name)
            throw ShapeError(concat("the map needs a number column '", name, "', which the data lacks"));
        if (!by_name)
            throw ShapeError(concat("the map has ", model.features.size(), " features and the data has ",
                                    table.columns(), " number columns, with no names on both sides to match them by"));
        columns.push_back(found->second);
    }
    return columns;
}

} // namespace

std::optional<std::string> misfit_note(const Model& model, double quantization_error) {
    // A map with nodes to spare fits its own rows better than any others, which may still fall between two nodes.
    std::vector<float> gaps = model.umatrix;
    std::ranges::sort(gaps);
    const bool cosine = model.options.metric == Metric::cosine;
    const double usual =
        std::max<double>(model.errors.quantization, cosine || gaps.empty() ? 0 : gaps[gaps.size() / 2] / 2);
    // The cosine distance grows with the square of a small angle.
    if (!(quantization_error > (cosine ? 9 * usual + 1e-6 : 3 * usual))) return std::nullopt;
    return concat("these rows lie far from the map: their quantization error is ", plot::rounded(quantization_error, 3),
                  ", and the training rows' was ", plot::rounded(model.errors.quantization, 3),
                  "; check that they have the same units, columns and marks for missing values");
}

Mapping map(const Context& gpu, const Model& model, io::TileSource& rows, const Control& control) {
    model.check();
    const auto scope = gpu.scope();
    const std::int64_t features = std::ssize(model.features);
    const std::int64_t nodes = model.grid().nodes();
    std::vector<std::size_t> text(control.placed ? rows.header().text.size() : 0);
    std::iota(text.begin(), text.end(), 0);
    detail::Feed feed(gpu, rows, {nodes, match_columns(model, rows.header()), text, false});
    detail::Net net{{gpu, model.grid()}, features, model.options.metric};
    net.scaler = detail::Scaler(gpu, model);
    net.set_codebook(gpu.upload(model.codebook));
    feed.scale(net.scaler);

    Mapping result;
    const double total = control.progress ? rows.rows() : 0; // Counting them may cost a pass over the file.
    detail::watch(net, feed, control, [&](std::int64_t done) {
        return Progress{.stage = Stage::mapping, .done = total > 0 ? done / total : 0};
    });
    std::int64_t incomplete = 0;
    std::int64_t fewest = features;
    const auto placed = [&](const Placed& part, std::span<const float>) {
        result.samples += std::ssize(part.bmus);
        for (const std::int32_t known : part.known) {
            incomplete += known < features;
            fewest = std::min<std::int64_t>(fewest, known);
        }
        if (control.placed) return control.placed(part);
        result.bmus.insert(result.bmus.end(), part.bmus.begin(), part.bmus.end());
        result.distances.insert(result.distances.end(), part.distances.begin(), part.distances.end());
        result.known.insert(result.known.end(), part.known.begin(), part.known.end());
    };
    result.errors = detail::tally(net, feed, {.distances = true, .placed = placed}).first;
    if (incomplete > 0)
        result.notes.push_back(
            concat(incomplete, incomplete == 1 ? " row has" : " rows have", " missing values, with as few as ", fewest,
                   " of ", features,
                   " known; a distance covers only the known values, so such a row can look more typical than it is"));
    if (const auto note = misfit_note(model, result.errors.quantization)) result.notes.push_back(*note);
    return result;
}

Mapping map(const Context& gpu, const Model& model, const Table& table, const Control& control) {
    return map(gpu, model, *io::table_tiles(table), control);
}

Mapping map(const Context& gpu, const Model& model, std::span<const float> values, Index columns,
            const Control& control) {
    return map(gpu, model, *io::memory_tiles(values, columns.value), control);
}

} // namespace tx::som
