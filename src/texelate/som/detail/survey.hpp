// The first pass over the rows, which finds each feature's statistics and the nodes to start from.
#pragma once

#include <texelate/som/detail/feed.hpp>
#include <texelate/som/detail/pacer.hpp>

#include <limits>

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

/// The point nearest to `wanted` that can be subtracted from every value in a range and make none of them larger. So
/// the differences shed an offset that the values share, and an outlier costs the others none of their digits.
float harmless_origin(double wanted, double lowest, double highest);

/// The ends of the weights that are above 0.
struct WeightRange {
    double least = std::numeric_limits<double>::infinity();
    double most = 0;

    /// What to divide the weights by so that their scale does not matter: the value in their range that is nearest 1,
    /// or more if their products could overflow.
    float unit() const;
};

struct Survey {
    std::vector<Moments> features;
    /// Whether any value is missing.
    bool gaps = false;
    /// The rows that were asked for, padded, and their weights.
    std::vector<float> picked;
    std::vector<float> picked_weights;
    WeightRange weights{};
};

/// Looks over the unscaled rows of the whole team, of which this rank's start at `first_row`, and copies those at the
/// `wanted` positions. Throws an ArgumentError for an infinite value or a bad weight.
Survey survey(Feed& feed, const std::vector<std::string>& names, const std::vector<std::int64_t>& wanted = {},
              const Team& team = {}, std::int64_t first_row = 0);

/// Throws an ArgumentError if distances between such features would overflow or vanish in float32.
void check_magnitudes(const Survey& survey, const std::vector<std::string>& names);

/// A value that is absurdly far from the quartiles of its feature, as a marker for missing values tends to be.
struct Outlier {
    std::size_t feature;
    float value;
    float low;
    float high;
};
/// The first feature's that has one. The quartiles are those of some of the picked rows.
std::optional<Outlier> find_outlier(const Survey& survey);

/// The power of two by which to divide features that check_magnitudes would refuse, if the metric sees no scale;
/// else 1.
float direction_unit(const Survey& survey, Metric metric);

/// The statistics of (value - offset) / scale, with one offset and one scale for each feature.
Survey rescaled(const Survey& survey, std::span<const float> offsets, std::span<const float> scales);

/// The features' means as one padded row.
Array<float> means(const Context& gpu, const Survey& survey);
/// The harmless origins that are nearest those means.
Array<float> origins(const Context& gpu, const Survey& survey);

/// The positions of the rows that a start needs. A given codebook needs none, and gets a few for the remarks' sake.
std::vector<std::int64_t> rows_for_start(Start start, std::int64_t rows, std::int64_t features, std::int64_t nodes,
                                         std::uint64_t seed);
/// The padded, scaled nodes of a PCA or sample start, from a survey that picked those rows and their scaled mean.
Array<float> start_nodes(const Array<float>& centre, Start start, const Grid& grid, const Survey& survey,
                         const Scaler& scaler, Pacer& pacer);

} // namespace tx::som::detail
