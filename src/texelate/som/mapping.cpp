// Placing new rows on a trained map.
#include <texelate/som/som.hpp>

#include <texelate/core/text.hpp>
#include <texelate/som/detail/batch.hpp>
#include <texelate/som/detail/setup.hpp>

#include <filesystem>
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

Mapping map(const Context& gpu, const Model& model, io::TileSource& rows, const Control& control) {
    model.check();
    const auto scope = gpu.scope();
    const std::int64_t features = std::ssize(model.features);
    const std::int64_t nodes = model.grid().nodes();
    detail::Feed feed(gpu, rows,
                      {nodes, match_columns(model, rows.header()),
                       rows.header().text.empty() || !control.placed ? std::nullopt : std::optional<std::size_t>(0),
                       false});
    const detail::Scaler scaler(gpu, model);
    feed.scale(scaler);
    detail::Net net{{gpu, model.grid()}, features, model.options.metric};
    net.nodes = scaler.apply(detail::padded(gpu.upload(model.codebook, {nodes, features}))).evaluate();

    Mapping result;
    const double total = control.progress ? rows.rows() : 0; // Counting them may cost a pass over the file.
    feed.advanced = [&](std::int64_t done) {
        result.samples = done;
        if (control.progress) detail::tell(control, {.stage = Stage::mapping, .done = done / total});
    };
    const auto placed = [&](const Placed& part) {
        if (control.placed) return control.placed(part);
        result.bmus.insert(result.bmus.end(), part.bmus.begin(), part.bmus.end());
        result.distances.insert(result.distances.end(), part.distances.begin(), part.distances.end());
    };
    result.errors = detail::tally(net, feed, {.distances = true, .placed = placed}).errors();
    return result;
}

Mapping map(const Context& gpu, const Model& model, const Table& table, const Control& control) {
    return map(gpu, model, *io::table_tiles(table), control);
}

Mapping map(const Context& gpu, const Model& model, std::span<const float> values, Index columns,
            const Control& control) {
    return map(gpu, model, *io::memory_tiles(values, columns.value), control);
}

std::unique_ptr<io::TileSource> open_for(const Model& model, const std::string& path, io::ReadOptions options) {
    options.other_text = false;
    if (!options.features) options.features = std::ssize(model.features);
    if (!options.first_index) options.first_index = model.first_index;
    std::error_code ignored;
    // What is not a plain file can be opened only once.
    if (!options.columns.empty() || path == "-" || !std::filesystem::is_regular_file(path, ignored))
        return io::open_tiles(path, options);
    io::ReadOptions narrow = options;
    narrow.columns = model.features;
    if (!model.named) {
        // The names are places in the training file. They apply if this one still has the columns left out of that.
        auto whole = io::open_tiles(path, options);
        const std::int64_t last = std::atoll(model.features.back().c_str());
        const bool alike = whole->columns() == last || (whole->columns() == last + 1 && !model.options.label.empty());
        return alike && whole->columns() > std::ssize(model.features) ? io::open_tiles(path, narrow) : std::move(whole);
    }
    // Columns that the map does not use need not make sense, so try without them first.
    std::exception_ptr failure;
    try {
        auto named = io::open_tiles(path, narrow);
        if (named->header().named) return named;
    } catch (const FileError&) {
        failure = std::current_exception();
    }
    auto whole = io::open_tiles(path, options);
    if (failure && whole->header().named) std::rethrow_exception(failure);
    return whole;
}

} // namespace tx::som
