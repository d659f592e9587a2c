#include <texelate/som/model.hpp>

#include <texelate/core/path.hpp>
#include <texelate/core/text.hpp>
#include <texelate/io/npy.hpp>
#include <texelate/som/detail/columns.hpp>
#include <texelate/som/detail/folder.hpp>

#include <array>
#include <cmath>
#include <cstring>

namespace tx::som {
namespace {

/// Without an early exit the loop is vectorized, which counts for the codebook of a wide map.
bool all_finite(std::span<const float> values) {
    constexpr std::size_t lanes = 8;
    std::array<float, lanes> zeros{};
    for (; values.size() >= lanes; values = values.subspan(lanes))
        for (std::size_t i = 0; i < lanes; ++i) zeros[i] += values[i] * 0;
    return std::ranges::count(zeros, 0) == lanes &&
           std::ranges::all_of(values, [](float x) { return std::isfinite(x); });
}

} // namespace

std::string_view Model::label_of(int node) const {
    if (node < 0 || node >= std::ssize(node_labels) || node_labels[node].empty()) return {};
    return labels.at(node_labels[node][0].label);
}

std::string Model::prediction(int node) const {
    const std::size_t count = std::max<std::size_t>(target.classes.size(), 1);
    if (node < 0 || (node + 1) * count > target.nodes.size()) return {};
    const auto own = std::span(target.nodes).subspan(node * count, count);
    return target.classes.empty() ? to_text(own[0]) : target.classes[std::ranges::max_element(own) - own.begin()];
}

double Model::outlier(float distance) const {
    if (distances.empty() || std::isnan(distance)) return NAN;
    // Another search may round the same distance differently, and a row is not nearer than itself.
    const double reach = distance * (1 - 1e-6);
    const auto bin = std::ranges::lower_bound(distances, reach, {}, &DistanceBin::highest);
    if (bin == distances.end()) return 1;
    const auto before = static_cast<double>(bin == distances.begin() ? 0 : bin[-1].rows);
    const double within =
        reach <= bin->lowest ? 0 : 1 + (bin->rows - before - 2) * (reach - bin->lowest) / (bin->highest - bin->lowest);
    return (before + within) / static_cast<double>(distances.back().rows);
}

void Model::check() const {
    grid().check();
    const std::size_t nodes = grid().nodes();
    const auto expect = [](bool good, std::string_view part) {
        if (!good) throw ArgumentError(concat("the model does not have valid ", part));
    };
    const auto& all = std::ranges::all_of;
    const auto finite = [](double value) { return std::isfinite(value); };
    expect(!features.empty() && codebook.size() == nodes * features.size() && all_finite(codebook),
           "nodes in its codebook");
    expect(offsets.size() == features.size() && all(offsets, finite), "offsets");
    expect(scales.size() == features.size() && all(scales, [](float v) { return std::isnormal(v) && v > 0; }),
           "scales");
    expect(options.sigma_start && finite(*options.sigma_start + options.sigma_end), "ends for sigma");
    expect(finite(errors.quantization + errors.topographic) && all(history, finite), "errors");
    expect(umatrix.size() == nodes && all(umatrix, finite), "U-matrix heights");
    expect(keys.empty() || std::ssize(keys) == samples, "keys");
    expect(hits.size() == nodes, "hits");
    expect((node_weights.empty() || node_weights.size() == nodes) && all(node_weights, finite), "node weights");
    expect((origins.empty() || origins.size() == features.size()) && all(origins, finite), "origins");
    expect(clusters.size() == nodes && all(clusters, [&](int c) { return c >= 0 && c < grid().nodes(); }), "clusters");
    expect(node_labels.size() == (labels.empty() ? 0 : nodes), "labels");
    for (const auto& top : node_labels)
        expect(all(top, [&](const LabelCount& c) { return c.label >= 0 && c.label < std::ssize(labels); }), "labels");
    expect((bmus.empty() || std::ssize(bmus) == samples) &&
               all(bmus, [&](int b) { return b >= -1 && b < static_cast<int>(nodes); }),
           "BMUs");

    std::size_t coded = 0;
    for (const Categories& column : categories)
        coded += column.values.empty() ? features.size() + 1 : column.values.size();
    expect(coded <= features.size(), "categories");
    expect(target.nodes.size() ==
                   (options.target.empty() ? 0 : nodes * std::max<std::size_t>(target.classes.size(), 1)) &&
               all(target.nodes, finite) && finite(target.score + target.error),
           "predictions");
    Options{.transforms = options.transforms, .column_weights = options.column_weights}.check();
    if (!options.transforms.empty()) detail::transforms_of(*this);
    for (const std::vector<float>* part : {&means, &known})
        expect((part->empty() || part->size() == codebook.size()) && all_finite(*part), "means of its nodes' rows");
    for (const Breakdown* part : {&by_file, &by_label}) {
        expect(part->nodes.size() == (part->names.empty() ? 0 : nodes), "counts by file or label");
        const auto named_there = [&](const LabelCount& c) { return c.label >= 0 && c.label < std::ssize(part->names); };
        for (const auto& counts : part->nodes) expect(all(counts, named_there), "counts by file or label");
    }
    expect(std::ranges::is_sorted(distances, {}, &DistanceBin::highest) &&
               all(distances, [](const DistanceBin& bin) { return bin.rows > 0 && bin.lowest <= bin.highest; }),
           "distances");
    expect(all(cluster_scores,
               [&](const ClusterScore& s) {
                   return s.clusters > 1 && s.clusters <= grid().nodes() && finite(s.davies_bouldin + s.explained);
               }),
           "scores");
    expect(all(odd_rows, [&](const OddRow& row) { return row.node >= 0 && row.node < grid().nodes(); }), "odd rows");
}

void save(const Model& model, const std::string& folder) {
    model.check();
    detail::write_model(folder, model, std::ssize(model.bmus), [&](const auto& sink) { sink({0, model.bmus}); });
}

Model load(const std::string& folder, bool with_bmus) {
    const auto path = [&](const std::string& name) {
        return tx::detail::path_text(tx::detail::as_path(folder) / name);
    };
    std::string culprit = path("model.json");
    const auto add_arrays = [&](Model& model, const std::vector<detail::NodeArray>& arrays) {
        culprit = folder;
        const Shape shape{model.grid().rows, model.grid().cols, model.features.size()};
        for (const detail::NodeArray& array : arrays) {
            io::HostArray read = io::read_npy(path(concat(array.name, ".npy")));
            if (read.shape != shape)
                throw ShapeError(concat(array.name, ".npy is ", read.shape, ", where model.json says ", shape));
            model.*array.values = std::move(read.values);
        }
        if (with_bmus && std::filesystem::exists(tx::detail::as_path(path("bmus.npy"))))
            for (const float bmu : io::read_npy(path("bmus.npy")).values)
                model.bmus.push_back(std::abs(bmu) < 1e9f ? static_cast<std::int32_t>(bmu) : -2);
    };
    try {
        return detail::parse_model_json(io::read_file(culprit), add_arrays);
    } catch (const FileError&) {
        throw;
    } catch (const Error& error) {
        throw FileError(concat(culprit, ": ", error.what()));
    }
}

// The bytes are model.json, a zero, the arrays of the nodes and the BMUs.
std::string serialize(const Model& model) {
    model.check();
    return concat(detail::model_json(model), '\0', detail::bytes_of<float>(model.codebook),
                  detail::bytes_of<float>(model.means), detail::bytes_of<float>(model.known),
                  detail::bytes_of<std::int32_t>(model.bmus));
}

Model deserialize(std::string_view bytes) {
    const std::size_t end = bytes.find('\0');
    if (end == std::string_view::npos) throw ArgumentError("these bytes are not a serialized model");
    std::string_view rest = bytes.substr(end + 1);
    const auto fill = [&](auto& values, std::size_t count) {
        if (rest.size() < 4 * count) throw ArgumentError("the serialized model is cut short");
        values.resize(count);
        if (count > 0) std::memcpy(values.data(), rest.data(), 4 * count);
        rest.remove_prefix(4 * count);
    };
    return detail::parse_model_json(bytes.substr(0, end), [&](Model& model, const auto& arrays) {
        model.grid().check();
        for (const detail::NodeArray& array : arrays)
            fill(model.*array.values, model.grid().nodes() * model.features.size());
        fill(model.bmus, (rest.size() + 3) / 4);
    });
}

void export_file(const Model& model, const std::string& path) {
    model.check();
    check_not_in_model(path);
    const Grid& grid = model.grid();
    io::Codebook codebook{grid.rows,
                          grid.cols,
                          std::ssize(model.features),
                          model.codebook,
                          grid.lattice == Lattice::hex,
                          model.options.kernel == Kernel::bubble};
    codebook.toroid = grid.toroid;
    if (path.ends_with(".wts")) return io::write_wts(path, codebook);
    if (path.ends_with(".umx")) return io::write_umx(path, grid.rows, grid.cols, model.umatrix);
    if (path.ends_with(".cod")) {
        if (model.named) codebook.names = model.features;
        for (int node = 0; node < std::ssize(model.node_labels); ++node)
            codebook.labels.emplace_back(model.label_of(node));
        return io::write_cod(path, codebook);
    }
    if (!path.ends_with(".bm")) throw ArgumentError(concat(path, ": the name must end in .wts, .cod, .bm or .umx"));
    if (model.bmus.empty()) throw ArgumentError(concat(path, ": this model does not hold the BMUs of its rows"));
    io::write_bm(path, grid.rows, grid.cols, model.bmus, model.keys, grid.toroid);
}

} // namespace tx::som
