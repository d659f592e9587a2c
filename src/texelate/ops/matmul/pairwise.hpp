// Every row of one matrix against every row of another: the kernel behind matrix products and nearest-vector search.
#pragma once

#include <texelate/array/array.hpp>

namespace tx {

/// How a pair of rows becomes a number.
enum class Pairing { dot, squared_distance, manhattan, chebyshev };

/// For a of shape (..., M, D) and b of shape (..., N, D), the (..., M, N) array of paired rows; leading axes broadcast.
/// With Pairing::dot this is a times the transpose of b. Sums meet the contract of tx::dot at any D.
Array<float> pairwise(const Array<float>& a, const Array<float>& b, Pairing pairing = Pairing::dot);

} // namespace tx
