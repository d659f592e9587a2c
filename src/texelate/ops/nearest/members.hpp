// The sums of the samples that each node has won, by a compute body. This is not part of the public API.
#pragma once

#include <texelate/array/array.hpp>

#include <optional>

namespace tx::detail {

/// Rows are whole texels, and a sample with a winner of -1 or a weight of 0 counts for nothing.
struct Members {
    /// (N, D), and a winner and perhaps a weight for each.
    Array<float> samples;
    Array<std::int32_t> winners;
    Array<float> weights;
    std::int64_t nodes;
    /// One row, or one for each node.
    Array<float> origin;
    /// Whether samples may have missing values.
    bool gaps;
};

/// For each node, the weighted sums of its samples' differences from the origin, and then their weight: for each
/// feature if there are gaps, and else four times. It gives nothing unless the samples are many and narrow, the nodes
/// few, and the back end is the compute one.
std::optional<Array<float>> member_sums(const Members& members);

} // namespace tx::detail
