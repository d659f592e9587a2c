// A trained map as plain data on the host, with its files and pictures. Nothing here needs a GPU.
#pragma once

#include <texelate/som/options.hpp>

namespace tx::som {

/// The `format_version` in model.json; and that of a model with a step that a reader of the first would skip.
inline constexpr int format_version = 1;
inline constexpr int format_version_with_steps = 2;

/// How many of a node's rows carry one of Model::labels, counted as Model::hits are.
struct LabelCount {
    std::int32_t label = 0;
    std::int64_t rows = 0;

    bool operator==(const LabelCount&) const = default;
    /// The pair [label, rows], for nlohmann/json.
    friend void to_json(auto& json, const LabelCount& count) { json = {count.label, count.rows}; }
};

/// A categorical column. Each of its values is a feature, named "column=value".
struct Categories {
    std::string column;
    std::vector<std::string> values{};

    bool operator==(const Categories&) const = default;
};

/// What a supervised map has learned of Options::target.
struct Target {
    /// None if it is a number.
    std::vector<std::string> classes{};
    /// For each node the number, or the share of each class.
    std::vector<float> nodes{};
    /// How many rows that were held out have a target. Of those: the share of right classes, or R squared; and for a
    /// number the root mean square error.
    std::int64_t held_out = 0;
    double score = 0;
    double error = 0;

    bool operator==(const Target&) const = default;
};

/// Each node's rows by their file or their label. A LabelCount refers to `names`.
struct Breakdown {
    std::vector<std::string> names{};
    std::vector<std::vector<LabelCount>> nodes{};

    bool operator==(const Breakdown&) const = default;
};

/// How well so many clusters fit the nodes: less is better by the first score, and the second is the share of the
/// nodes' variance that lies between the clusters.
struct ClusterScore {
    std::int32_t clusters = 0;
    double davies_bouldin = 0;
    double explained = 0;

    bool operator==(const ClusterScore&) const = default;
};

/// A range of distances from a node, and how many training rows lie in it or nearer.
struct DistanceBin {
    float lowest = 0;
    float highest = 0;
    std::int64_t rows = 0;

    bool operator==(const DistanceBin&) const = default;
};

/// One of the training rows that lie furthest from their nodes.
struct OddRow {
    /// A column that adds much to the distance, with the row's value and the node's as the user would write them.
    struct Reason {
        std::string column{}, value{}, usual{};

        bool operator==(const Reason&) const = default;
    };

    /// Its position from 0, and its cell of Options::id.
    std::int64_t row = 0;
    std::string id{};
    std::int32_t node = 0;
    float distance = 0;
    std::vector<Reason> reasons{};

    bool operator==(const OddRow&) const = default;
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
    /// Distances are taken between (value - offset) / scale, after any transform; one of each for a feature.
    std::vector<float> offsets{};
    std::vector<float> scales{};

    /// The number of training rows, how well they fit, and the quantization error after 0, 1, 2 and more epochs.
    std::int64_t samples = 0;
    Errors errors{};
    std::vector<double> history{};
    /// The node of each training row, or -1; empty if they went to a file or to Control::placed.
    std::vector<std::int32_t> bmus{};

    /// For each node: the mean distance to those adjacent, the rows that chose it, and its cluster. With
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

    /// The categorical columns, whose features follow the numbers in this order; and the features that are dates.
    std::vector<Categories> categories{};
    std::vector<std::string> dates{};
    Target target{};
    /// Like the codebook, the mean of each node's own rows; and if any value was missing, the relative weight of those
    /// behind each mean. These and all that follow are empty in a model that was saved without them.
    std::vector<float> means{};
    std::vector<float> known{};
    /// The files that the rows came from, if there were several; and the labels too, if there are at most 100.
    std::vector<TablePart> files{};
    Breakdown by_file{};
    Breakdown by_label{};
    std::vector<ClusterScore> cluster_scores{};
    std::vector<DistanceBin> distances{};
    /// The oddest first.
    std::vector<OddRow> odd_rows{};

    const Grid& grid() const { return options.grid; }
    /// A node's majority label, or "" if it has none.
    std::string_view label_of(int node) const;
    /// A node's likeliest class or its number, as text; or "" if there is no target or no such node.
    std::string prediction(int node) const;
    /// The share of the training rows that lie nearer to their nodes than this; NaN if the model cannot tell.
    double outlier(float distance) const;
    /// Throws an ArgumentError unless the parts fit together.
    void check() const;
};

/// A cluster's rows, counted as Model::hits are, and their mean in each feature's own units; NaN if they have none.
struct ClusterProfile {
    std::int64_t rows = 0;
    std::vector<double> means{};
};
/// One for each cluster. In a model without Model::means, each node stands for its rows.
std::vector<ClusterProfile> cluster_profiles(const Model& model);

/// Writes the model folder atomically: model.json, the arrays, clusters.csv, the pictures and report.html.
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

/// The pictures that a model has: "umatrix", "hits", "rows", "clusters", "profiles", "codes", "components" and
/// "training"; and "labels", "prediction" and "scores" if it has those.
std::vector<std::string> picture_names(const Model& model);
/// One of those pictures, as the bytes of a PNG file.
std::string picture(const Model& model, std::string_view name);
/// The same as the text of an SVG file.
std::string picture_svg(const Model& model, std::string_view name);
/// A web page that needs no other file, with the pictures, the settings, and each node's details on hover.
std::string report(const Model& model);

} // namespace tx::som
