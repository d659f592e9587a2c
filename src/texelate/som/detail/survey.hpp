// The first pass over the rows, which finds each feature's statistics and the nodes to start from.
#pragma once

#include <texelate/som/detail/batch.hpp>
#include <texelate/som/detail/columns.hpp>

namespace tx::som::detail {

/// The weighted statistics of one feature's known values. All are 0 if it has none.
struct Moments {
    double weight = 0;
    double mean = 0;
    /// The weighted sum of squared differences from the mean.
    double squares = 0;
    double lowest = 0;
    double highest = 0;

    void merge(const Moments& other);
    double spread() const;
};

/// What to divide weights by so that their scale does not matter: the value in their range that is nearest 1, or more
/// if their products could overflow.
float weight_unit(const Moments& weights);

/// A value that is absurdly far from the quartiles of its feature, as a marker for missing values tends to be.
struct Outlier {
    std::size_t feature;
    float value;
    float low;
    float high;
};

/// Copies of some rows, padded. Those that one block gave all at once stay on the GPU: a trip through fresh host memory
/// would cost more than the start that is made of them.
struct PickedRows {
    std::int64_t width = 0;
    Array<float> on_gpu{};
    /// Where they are otherwise.
    std::vector<float> on_host{};

    Array<float> part(const Context& gpu, std::int64_t first, std::int64_t count) const;
    /// The values of the rows 0, step, 2 step and so on.
    std::vector<float> to_vector(std::int64_t step = 1) const;
};

struct Survey {
    std::vector<Moments> features;
    /// Whether any value is missing.
    bool gaps = false;
    /// The rows that were asked for, and their weights.
    PickedRows picked;
    std::vector<float> picked_weights;
    /// Of the weights that are above 0, if the rows have any.
    Moments weights{};
    /// The first feature's that has one. The quartiles are those of some of the picked rows.
    std::optional<Outlier> outlier{};
    /// For robust scaling: each feature's three quartiles.
    std::vector<std::array<double, 3>> quartiles{};
};

/// Looks over the unscaled rows of the whole team, of which this rank's start at `first_row`, and copies those at the
/// `wanted` positions. Throws an ArgumentError for an infinite value or a bad weight.
Survey survey(const Runner& runner, Feed& feed, const std::vector<std::string>& names,
              const std::vector<std::int64_t>& wanted = {}, const Team& team = {}, std::int64_t first_row = 0);

/// The weighted quartiles of the rows that a survey picked, as numpy would give them if each weight were a repeat.
std::vector<std::array<double, 3>> quartiles_of(const Survey& survey);
/// The square root of the summed variances of a column's features.
double spread_of(const ColumnSpan& column, const Survey& survey);
/// Sets the model's offsets and scales, from its scaling, categories, column weights and target.
void choose_scales(Model& model, const Survey& survey);

/// The positions of the rows that a start needs. A given codebook needs none, and gets a few for the remarks' sake.
std::vector<std::int64_t> rows_for_start(Start start, std::int64_t rows, std::int64_t features, std::int64_t nodes,
                                         std::uint64_t seed);
/// Gives a prepared net the nodes of a PCA or sample start, from a survey that picked those rows.
void start_nodes(Net& net, Start start, const Survey& survey);

} // namespace tx::som::detail
