// What map to train, and how to watch, stop, share and resume the work. docs/som.md gives the maths.
#pragma once

#include <texelate/core/text.hpp>
#include <texelate/io/codebook.hpp>
#include <texelate/io/read.hpp>
#include <texelate/som/trainer.hpp>

#include <span>

namespace tx::som {

/// How sigma falls from the first epoch to the last: by equal steps, or by equal factors.
enum class Cooling { linear, exponential };
/// What each feature is brought to: its own units, mean 0 and variance 1, the range 0 to 1, or median 0 and an
/// interquartile range of 1.
enum class Scaling { none, zscore, minmax, robust };
/// Where the nodes start: on the plane of the first two principal components, at random rows, or at Options::codebook.
enum class Start { pca, sample, codebook };
/// How nodes are grouped: by k-means, or by merging the two nearest groups by average or Ward's linkage.
enum class ClusterMethod { kmeans, average, ward };
/// What a target holds. `automatic` takes text, and whole numbers of at most 20 values, as classes.
enum class TargetKind { automatic, classes, numbers };

namespace detail {
// The names are in the order of the values.
inline std::vector<std::string> names_in(Lattice) { return {"rect", "hex"}; }
inline std::vector<std::string> names_in(Kernel) { return {"gaussian", "cut-gaussian", "bubble"}; }
inline std::vector<std::string> names_in(Metric) { return {"euclidean", "cosine", "manhattan", "chebyshev"}; }
inline std::vector<std::string> names_in(Cooling) { return {"linear", "exponential"}; }
inline std::vector<std::string> names_in(Scaling) { return {"none", "zscore", "minmax", "robust"}; }
inline std::vector<std::string> names_in(Start) { return {"pca", "sample", "codebook"}; }
inline std::vector<std::string> names_in(ClusterMethod) { return {"kmeans", "average", "ward"}; }
} // namespace detail

/// Each value of Lattice, Kernel, Metric, Cooling, Scaling, Start or ClusterMethod, with its name in flags and in
/// model.json.
template <class Enum> const std::vector<std::pair<std::string, Enum>>& choices() {
    static const auto list = [] {
        std::vector<std::pair<std::string, Enum>> pairs;
        for (const std::string& name : detail::names_in(Enum{}))
            pairs.emplace_back(name, static_cast<Enum>(pairs.size()));
        return pairs;
    }();
    return list;
}
/// The name of such a value.
template <class Enum> const std::string& name_of(Enum value) {
    return choices<Enum>().at(static_cast<int>(value)).first;
}
/// The value with the given name; throws an ArgumentError that lists the names.
template <class Enum> Enum parse(std::string_view name) {
    std::string known;
    for (const auto& choice : choices<Enum>()) {
        if (choice.first == name) return choice.second;
        known += (known.empty() ? "" : ", ") + choice.first;
    }
    throw ArgumentError(concat("'", name, "' is not one of ", known));
}

/// How a training file was read, so that open_for can read new files alike.
struct Reading {
    /// The weights' column and those of text are under `ignore`, and `numeric` holds features' names.
    io::ReadOptions options{};
    /// Tells that very file from others, as only it is sure to have the same layout.
    std::string fingerprint{};
    /// How many number columns it had to choose from, if they had no names.
    std::int64_t width = 0;
    /// Whether categories and classes are exactly as given: no word means a missing one, and letter case counts.
    bool literal = false;
};

/// What is done to a number column before it is scaled: log(1 + x), or arcsinh(x / cofactor).
struct Transform {
    enum class Kind { none, log1p, arcsinh };

    Kind kind = Kind::none;
    double cofactor = 1;
    /// By default every number column but for dates, the target, and those that another transform names.
    std::string column{};

    double apply(double value) const;
    double undo(double value) const;
    bool operator==(const Transform&) const = default;
};
/// Reads "log1p", "arcsinh:150" or "none", which "COLUMN=" may precede; and writes that.
Transform parse_transform(std::string_view text);
std::string transform_text(const Transform& transform);

/// A column counts as much as so many copies of it would in a Euclidean distance. A target of weight 1 counts as much
/// as all the features together, and by default it has 0.25.
struct ColumnWeight {
    std::string column;
    double weight = 1;

    bool operator==(const ColumnWeight&) const = default;
};

struct Options {
    /// A side of 0 is the starting codebook's, or else makes about 5 sqrt(rows) nodes, and at most 4,096.
    Grid grid{};
    int epochs = 10;
    /// By default a quarter of the longer side, and at least sigma_end.
    std::optional<double> sigma_start{};
    double sigma_end = 0.5;
    Cooling cooling = Cooling::linear;
    Kernel kernel = Kernel::gaussian;
    Metric metric = Metric::euclidean;
    Scaling scaling = Scaling::none;
    Start start = Start::pca;
    /// The nodes for Start::codebook, in the data's own units.
    io::Codebook codebook{};
    /// Picks the rows for Start::sample.
    std::uint64_t seed = 0;
    /// How many groups to make of the nodes. With 0 it is the number of labels if that is 2 to 20, and else
    /// whichever has the least Davies-Bouldin index.
    int clusters = 0;
    /// The text column that labels the rows, if any.
    std::string label{};
    /// What the report calls the data.
    std::string title{};
    /// open_to_train sets it. Its words for a missing value also mark a row as unlabelled.
    Reading reading{};
    ClusterMethod cluster_method = ClusterMethod::kmeans;
    /// Each number of clusters up to this one is scored. With 0 the search ends once it has stopped gaining.
    int max_clusters = 0;
    /// Columns, of text or of numbers, of which each value becomes a feature of 0 or 1.
    std::vector<std::string> categorical{};
    std::vector<Transform> transforms{};
    std::vector<ColumnWeight> column_weights{};
    /// A column that the map learns beside the features, and then predicts from them.
    std::string target{};
    TargetKind target_kind = TargetKind::automatic;
    /// With a target, the share of the rows that is kept out of training, to measure the predictions.
    double holdout = 0.2;
    /// A text column by which the report names the oddest rows.
    std::string id{};

    /// Throws an ArgumentError for a value that no data could be trained with.
    void check() const;
    /// Sigma in an epoch, counted from 0.
    double sigma(int epoch) const;
};

enum class Stage { reading, training, mapping };

struct Progress {
    Stage stage = Stage::reading;
    /// The epochs that are finished, and how many there will be.
    int epoch = 0;
    int epochs = 0;
    /// The share of the whole job that is done, from 0 to 1.
    double done = 0;
};

/// Processes that train one map together, each on its own rows, which follow one another in rank order. They all call
/// the two functions in the same sequence.
struct Team {
    int rank = 0;
    int size = 1;
    /// Replaces each value by its sum over the ranks.
    std::function<void(std::span<double> values)> sum{};
    /// Gives rank 0 the bytes of every rank, in rank order.
    std::function<std::vector<std::string>(std::string_view bytes)> gather{};
};

/// The places on the map of consecutive rows.
struct Placed {
    std::int64_t first_row = 0;
    /// The nearest node of each row, or -1 for a row with no known value.
    std::span<const std::int32_t> bmus{};
    /// From map() only: the distances to those nodes, and the cells of the source's first text column if it has one.
    std::span<const float> distances{};
    std::span<const std::string> text{};
    /// From map() only: how many of each row's features are known, and the cells of each text column.
    std::span<const std::int32_t> known{};
    std::span<const std::vector<std::string>> text_columns{};
};

/// Everything about a run that does not change its result. The functions are called on the caller's thread.
struct Control {
    /// Called after each tile and each epoch, and again with the same values during long steps if there is no `poll`.
    /// Returning false stops the run with Cancelled; it may also throw.
    std::function<bool(const Progress&)> progress{};
    /// Takes each remark for the user as it arises.
    std::function<void(const std::string&)> note{};
    /// Takes the rows' places in order, so that they need not all be held. The result then has none.
    std::function<void(const Placed&)> placed{};
    /// A file that holds the state after each epoch, and is removed at the end. Another kind of file there is refused.
    std::string checkpoint{};
    /// Goes on from that file if it exists; it must come from the same data and options.
    bool resume = false;
    Team team{};
    /// Called about once a second during a long step; it may throw to stop the run.
    std::function<void()> poll{};
};

} // namespace tx::som
