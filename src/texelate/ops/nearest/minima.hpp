// The compute back end's screen for the k nearest neighbours. stats/ has the general way, and calls this where it
// serves. Not part of the public API.
#pragma once

#include <texelate/array/array.hpp>

namespace tx::detail {

/// The nodes in a block, and the multiple that their number must be.
inline constexpr std::int64_t minima_block = 64;
inline constexpr std::int64_t minima_chunk = 1024;

/// For samples (N, D) and nodes (K, D), the (N, K / 64) least squared distances to each block of consecutive nodes.
/// D is a multiple of 4, and each array fits a page. Sums are not compensated.
Array<float> block_minima(const Array<float>& samples, const Array<float>& nodes);

} // namespace tx::detail
