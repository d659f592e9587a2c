// A trained map as plain data on the host, with its files and pictures. Nothing here needs a GPU.
#pragma once

#include <texelate/som/options.hpp>

namespace tx::som {

/// The `format_version` in model.json.
inline constexpr int format_version = 1;

/// How many of a node's rows carry one of Model::labels, counted as Model::hits are.
struct LabelCount {
    std::int32_t label = 0;
    std::int64_t rows = 0;

    bool operator==(const LabelCount&) const = default;
    /// The pair [label, rows], for nlohmann/json.
    friend void to_json(auto& json, const LabelCount& count) { json = {count.label, count.rows}; }
};

struct Model {
    /// What it was trained with: the grid and sigma_start are filled in, and the starting codebook is dropped.
    Options options{};
    /// The name of each feature, and whether these are the data's own, by which map() then finds its columns.
    std::vector<std::string> features{};
    bool named = false;
    /// The index of the first feature in a libsvm file, which a file of new rows may not show.
    int first_index = 1;
    /// rows x cols x features, in the data's own units.
    std::vector<float> codebook{};
    /// Distances are taken between (value - offset) / scale; one of each for a feature.
    std::vector<float> offsets{};
    std::vector<float> scales{};

    /// The number of training rows, how well they fit, and the quantization error after 0, 1, 2 and more epochs.
    std::int64_t samples = 0;
    Errors errors{};
    std::vector<double> history{};
    /// The node of each training row, or -1; empty if they went to a file or to Control::placed.
    std::vector<std::int32_t> bmus{};

    /// For each node: the mean distance to those adjacent, the rows that chose it, and its k-means cluster. With
    /// weights, hits are `node_weights` as whole numbers.
    std::vector<float> umatrix{};
    std::vector<std::int64_t> hits{};
    std::vector<std::int32_t> clusters{};
    /// The labels in order, and for each node its five commonest, the most common first.
    std::vector<std::string> labels{};
    std::vector<std::vector<LabelCount>> node_labels{};
    /// Remarks on the data, in sentences for the user.
    std::vector<std::string> notes{};

    /// Facts of the run, which are not saved: the seconds in epochs, and whether the rows were read again for each.
    double train_seconds = 0;
    bool streamed = false;

    /// For each node the sum of its rows' weights, or nothing if they had none.
    std::vector<double> node_weights{};
    /// What is subtracted in place of `offsets`, if anything: it gives the same distances, and costs no value its
    /// digits.
    std::vector<float> origins{};
    /// The key of each training row, if they came from a .lrn file.
    std::vector<std::string> keys{};

    const Grid& grid() const { return options.grid; }
    /// A node's majority label, or "" if it has none.
    std::string_view label_of(int node) const;
    /// Throws an ArgumentError unless the parts fit together.
    void check() const;
};

/// Writes the model folder atomically: model.json, codebook.npy, bmus.npy, the pictures and report.html.
void save(const Model& model, const std::string& folder);
/// Reads a model folder; a FileError says what is wrong with it.
Model load(const std::string& folder, bool with_bmus = true);

/// Throws a FileError if writing to `path` would replace a file of a model folder, by whatever name or link.
void check_not_in_model(const std::string& path);

/// A model as one string of bytes, and back.
std::string serialize(const Model& model);
Model deserialize(std::string_view bytes);

/// Writes another tool's file, chosen by the path's ending: .wts, .cod, .bm or .umx.
void export_file(const Model& model, const std::string& path);

/// The pictures that a model has: "umatrix", "labels" if it has any, "hits", "clusters", "components" and "training".
std::vector<std::string> picture_names(const Model& model);
/// One of those pictures, as the bytes of a PNG file.
std::string picture(const Model& model, std::string_view name);
/// A web page that needs no other file, with the pictures, the settings, and each node's details on hover.
std::string report(const Model& model);

} // namespace tx::som
