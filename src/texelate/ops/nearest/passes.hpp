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
    /// The screen scores a pair as bias[node] + pairing(factors[row] * samples[row] - centre, screen_nodes[node]).
    std::string_view pairing{};
    /// Whether it leaves out missing values. With DOT, the factor -2 is then in the centre and not in the nodes.
    bool gaps = false;
    /// Whether it keeps whole samples in registers.
    bool narrow = false;
    /// With the cosine metric, what makes each sample and each node a unit vector. Null stands for ones.
    NodePtr factors{}, node_factors{};
    NodePtr screen_nodes{};
    NodePtr centre{};
    NodePtr bias{};
    /// The greatest squared length of a centred node. With other pairings than DOT, it only matters if it is finite.
    NodePtr reach{};
    /// For each sample a node that may not win, as a float; or null.
    NodePtr exclude{};
    /// The arrays of a detail::Cells, or nulls.
    struct {
        NodePtr pivots, order, keys;
    } cells{};
};

/// The most features that a search may have.
std::int64_t most_features(const Target& target);

/// The most nodes that a search of this metric and depth may have, which is 0 if it has too many features.
std::int64_t most_nodes(const Target& target, const NearestJob& job);

/// The most samples that one search of so many nodes may have.
std::int64_t most_samples(const Target& target, std::int64_t depth, std::int64_t nodes);

/// Whether a search of this size may be screened with whole samples in registers, as only that can make use of cells.
bool may_be_narrow(const Target& target, std::int64_t samples, std::int64_t nodes, std::int64_t depth);

/// For each sample and chunk of nodes: the best score, the second best, and the winner, as recheck() takes them.
Nodes screen(const Target& target, const NearestJob& job);

/// The int32 winners, and their distances.
Nodes recheck(const Target& target, const NearestJob& job, const Nodes& scores);

} // namespace tx::plan
