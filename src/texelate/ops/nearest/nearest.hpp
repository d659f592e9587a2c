// The nearest of many vectors, for each of many others.
#pragma once

#include <texelate/ops/matmul/pairwise.hpp>

namespace tx {

/// Distances between vectors. Cosine is 1 - cos(angle), and 1 where a vector is zero.
enum class Metric { euclidean, cosine, manhattan, chebyshev };

struct NearestOptions {
    Metric metric = Metric::euclidean;
    /// For each sample, a node that may not win. Passing the nearest nodes finds the second nearest.
    std::optional<Array<std::int32_t>> exclude{};
    /// Whether many samples may have missing values. The result is as exact either way, but without this such a sample
    /// takes tens of times as long as another. It helps the Euclidean metric, and on the fragment back end all but
    /// cosine.
    bool gaps = false;
};

struct Nearest {
    /// The nearest node of each sample: the lowest on a tie, and -1 if no node is at a finite distance.
    Array<std::int32_t> index;
    /// The distance to it, from direct differences.
    Array<float> distance;
};

/// For samples (N, D) and nodes (K, D), a node for each sample whose distance is within 1e-5, relatively, of the least.
/// A NaN in a sample is a missing value, and is left out of its distances. No N x K matrix is stored, and the data need
/// not be centred. It is quickest on evaluated arrays of one page whose D is a multiple of 4, as others are copied.
Nearest nearest(const Array<float>& samples, const Array<float>& nodes, const NearestOptions& options = {});

namespace detail {
/// The pairing that orders rows as a metric does. For cosine the rows must have length 1.
constexpr Pairing pairing_of(Metric metric) {
    return metric == Metric::manhattan   ? Pairing::manhattan
           : metric == Metric::chebyshev ? Pairing::chebyshev
                                         : Pairing::squared_distance;
}
} // namespace detail

} // namespace tx
