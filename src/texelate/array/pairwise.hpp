// Every row of one matrix against every row of another: the kernel behind matrix products and nearest-vector search.
#pragma once

#include <texelate/array/array.hpp>

namespace tx {

/// How a pair of rows becomes a number.
enum class Pairing { dot, squared_distance, manhattan, chebyshev };

/// For a of shape (..., M, D) and b of shape (..., N, D), the (..., M, N) array of paired rows; leading axes broadcast.
/// With Pairing::dot this is a times the transpose of b. Sums meet the contract of tx::dot at any D.
Array<float> pairwise(const Array<float>& a, const Array<float>& b, Pairing pairing = Pairing::dot);

/// Distances between vectors. Cosine is 1 - cos(angle), and 1 where a vector is zero.
enum class Metric { euclidean, cosine, manhattan, chebyshev };

struct NearestOptions {
    Metric metric = Metric::euclidean;
    /// For each sample, a node that may not win. Passing the nearest nodes finds the second nearest.
    std::optional<Array<std::int32_t>> exclude{};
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

} // namespace tx
