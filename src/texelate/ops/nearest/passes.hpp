// The search for each sample's nearest node. A quick screen scores every pair; where its error bound leaves the winner
// in doubt, a recheck measures the candidates directly. Operands fit one page each, and rows fill whole texels.
#pragma once

#include <texelate/compile/target.hpp>

namespace tx::plan {

struct NearestJob {
    /// Names a switch of shaders/nearest/distance.glsl.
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
    /// For each sample a node that may not win, as a float; or null.
    NodePtr exclude{};
};

/// What shaders/nearest/interpolate.glsl scores with, in place of the job's own screen. R is the grid's rows rounded
/// up to a multiple of 4, and so is the number of columns of terms, n.
struct Interpolation {
    std::int64_t rows;
    std::int64_t columns;
    /// (m, R) and (columns, n): the shares of the terms.
    NodePtr down;
    NodePtr across;
    /// (columns, R) each: a score is bias + factor * blend.
    NodePtr bias;
    NodePtr factor;
    /// The most by which a product with a node can be wrong, for a centred sample of length 1.
    NodePtr drift;
    /// (samples, m, n): the products of the centred samples with the terms.
    NodePtr products;
};

/// The most features that a search may have.
std::int64_t most_features(const Target& target);

/// The most nodes that a search of this metric and depth may have, which is 0 if it has too many features.
std::int64_t most_nodes(const Target& target, const NearestJob& job);

/// The most samples that one search of so many nodes may have.
std::int64_t most_samples(const Target& target, std::int64_t depth, std::int64_t nodes);

/// The int32 winners, and their distances.
Nodes nearest(const Target& target, const NearestJob& job);
Nodes nearest(const Target& target, const NearestJob& job, const Interpolation& grid);

} // namespace tx::plan
