// The blocked kernels that pair every row of one matrix with every row of another. Operands and results fit one page
// each, and rows are padded with zeros to a whole number of texels; array/ cuts larger jobs into such pieces.
#pragma once

#include <texelate/plan/target.hpp>

namespace tx::plan {

/// `pairing` names a switch of shaders/pairwise/pairing.glsl.
struct PairwiseJob {
    std::int64_t batches;
    std::int64_t rows;
    std::int64_t columns;
    std::int64_t depth;
    std::string_view pairing;
};

/// Into how many pieces the job's depth is cut, to keep loops short and a small result from idling the GPU.
std::int64_t depth_pieces(const Target& target, const PairwiseJob& job);

/// The elements that the job stores.
std::int64_t stored_size(const Target& target, const PairwiseJob& job);

/// For a (batches, rows, depth) and b (batches, columns, depth), the (batches, pieces, rows, columns) partial results.
NodePtr pairwise(const Target& target, const PairwiseJob& job, const NodePtr& a, const NodePtr& b);

/// A search of `nodes` for each of `samples`. A quick screen scores every pair; where its error bound leaves the
/// winner in doubt, direct differences settle it.
struct NearestJob {
    /// Names a switch of shaders/pairwise/distance.glsl.
    std::string_view metric;
    std::int64_t depth;
    NodePtr samples{};
    NodePtr nodes{};
    /// The screen scores a pair as bias[node] + pairing(screen_samples[sample] - centre, screen_nodes[node]).
    std::string_view pairing{};
    NodePtr screen_samples{};
    NodePtr screen_nodes{};
    NodePtr centre{};
    NodePtr bias{};
    /// The greatest squared length of a centred node.
    NodePtr reach{};
    /// For each sample a node that may not win, or null.
    NodePtr exclude{};
};

/// The most nodes that a search of this metric and depth may have; throws a LimitError if not even one fits.
std::int64_t most_nodes(const Target& target, const NearestJob& job);

/// The most samples that one search of so many nodes may have.
std::int64_t most_samples(const Target& target, std::int64_t depth, std::int64_t nodes);

/// The int32 winners, and their distances.
Nodes nearest(const Target& target, const NearestJob& job);

} // namespace tx::plan
