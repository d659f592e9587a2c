#include <texelate/som/model.hpp>

#include <texelate/core/text.hpp>
#include <texelate/io/npy.hpp>
#include <texelate/som/detail/folder.hpp>

#include <cmath>
#include <cstring>
#include <filesystem>

namespace tx::som {

std::string_view Model::label_of(int node) const {
    if (node < 0 || node >= std::ssize(node_labels) || node_labels[node].empty()) return {};
    return labels.at(node_labels[node][0].label);
}

void Model::check() const {
    grid().check();
    const std::size_t nodes = grid().nodes();
    const auto expect = [](bool good, std::string_view part) {
        if (!good) throw ArgumentError(concat("the model does not have valid ", part));
    };
    const auto& all = std::ranges::all_of;
    const auto finite = [](double value) { return std::isfinite(value); };
    expect(!features.empty() && codebook.size() == nodes * features.size() && all(codebook, finite),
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
               all(bmus, [&](int b) { return b >= -1 && b < grid().nodes(); }),
           "BMUs");
}

void save(const Model& model, const std::string& folder) {
    model.check();
    detail::write_model(folder, model, std::ssize(model.bmus), [&](const auto& sink) { sink({0, model.bmus}); });
}

Model load(const std::string& folder, bool with_bmus) {
    const auto path = [&](const char* name) { return (std::filesystem::path(folder) / name).string(); };
    std::string culprit = path("model.json");
    const auto add_arrays = [&](Model& model) {
        culprit = folder;
        io::HostArray codebook = io::read_npy(path("codebook.npy"));
        const Shape shape{model.grid().rows, model.grid().cols, model.features.size()};
        if (codebook.shape != shape)
            throw ShapeError(concat("codebook.npy is ", codebook.shape, ", where model.json says ", shape));
        model.codebook = std::move(codebook.values);
        if (with_bmus && std::filesystem::exists(path("bmus.npy")))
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

// The bytes are model.json, a zero, the codebook and the BMUs.
std::string serialize(const Model& model) {
    model.check();
    return concat(detail::model_json(model), '\0', detail::bytes_of<float>(model.codebook),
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
    return detail::parse_model_json(bytes.substr(0, end), [&](Model& model) {
        model.grid().check();
        fill(model.codebook, model.grid().nodes() * model.features.size());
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
