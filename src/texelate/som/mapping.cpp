// Placing new rows on a trained map.
#include <texelate/som/som.hpp>

#include <texelate/core/text.hpp>
#include <texelate/plot/charts.hpp>
#include <texelate/som/detail/encoding.hpp>
#include <texelate/som/detail/setup.hpp>

#include <numeric>

namespace tx::som {
namespace {

/// New rows as a model's scaled features, for one pass.
struct NewRows {
    NewRows(const Context& gpu, const Model& model, io::TileSource& source, bool with_text)
        : encoded(detail::needs_encoding(model, source.header()) ? detail::encoded(source, model) : nullptr),
          net(detail::net_of(gpu, model)) {
        detail::FeedPlan plan{.nodes = model.grid().nodes(), .keep = false, .transformer = net.transformer};
        if (!encoded) plan.columns = detail::match_columns(model, source.header());
        plan.text.resize(with_text ? source.header().text.size() : 0);
        std::iota(plan.text.begin(), plan.text.end(), 0);
        plan.row_name = [files = source.header().parts](std::int64_t row) { return detail::row_name(files, row); };
        feed = std::make_unique<detail::Feed>(gpu, encoded ? *encoded : source, std::move(plan));
        feed->scale(net.scaler);
    }

    std::unique_ptr<io::TileSource> encoded;
    detail::Net net;
    std::unique_ptr<detail::Feed> feed;
};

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
    NewRows fresh(gpu, model, rows, control.placed != nullptr);
    detail::Net& net = fresh.net;
    detail::Feed& feed = *fresh.feed;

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
    if (fresh.encoded)
        for (const std::string& note : fresh.encoded->header().notes)
            if (std::ranges::count(rows.header().notes, note) == 0) result.notes.push_back(note);
    if (const auto note = misfit_note(model, result.errors.quantization)) result.notes.push_back(*note);
    return result;
}

std::vector<float> scaled_rows(const Context& gpu, const Model& model, io::TileSource& rows) {
    model.check();
    const auto scope = gpu.scope();
    std::vector<float> values;
    NewRows(gpu, model, rows, false).feed->each([&](const detail::Block& block) {
        const std::vector<float> own = slice(block.values, {{}, {0, std::ssize(model.features)}}).to_vector();
        values.insert(values.end(), own.begin(), own.end());
    });
    return values;
}

Mapping map(const Context& gpu, const Model& model, const Table& table, const Control& control) {
    return map(gpu, model, *io::table_tiles(table), control);
}

Mapping map(const Context& gpu, const Model& model, std::span<const float> values, Index columns,
            const Control& control) {
    return map(gpu, model, *io::memory_tiles(values, columns.value), control);
}

} // namespace tx::som
