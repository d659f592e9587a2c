// The first pass over the rows, which finds each feature's statistics and the nodes to start from.
#pragma once

#include <texelate/som/detail/feed.hpp>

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

struct Survey {
    std::vector<Moments> features;
    /// Whether any value is missing.
    bool gaps = false;
    /// The rows that were asked for, padded, and their weights.
    std::vector<float> picked;
    std::vector<float> picked_weights;
};

/// Looks over the unscaled rows of the whole team, of which this rank's start at `first_row`, and copies those at the
/// `wanted` positions. Throws an ArgumentError for an infinite value or a bad weight.
Survey survey(Feed& feed, const std::vector<std::string>& names, const std::vector<std::int64_t>& wanted = {},
              const Team& team = {}, std::int64_t first_row = 0);

/// Throws an ArgumentError if distances between such features would overflow or vanish in float32.
void check_magnitudes(const Survey& survey, const std::vector<std::string>& names);

/// The features' means as one padded row.
Array<float> means(const Context& gpu, const Survey& survey);

/// The positions of the rows that a start needs.
std::vector<std::int64_t> rows_for_start(Start start, std::int64_t rows, std::int64_t features, std::int64_t nodes,
                                         std::uint64_t seed);
/// The padded, scaled nodes of a PCA or sample start, from a survey that picked those rows.
Array<float> start_nodes(const Context& gpu, Start start, const Grid& grid, const Survey& survey, const Scaler& scaler);

} // namespace tx::som::detail
