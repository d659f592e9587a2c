// Grouping a map's nodes, and choosing how many groups to make.
#pragma once

#include <texelate/som/detail/batch.hpp>

#include <cmath>

namespace tx::som::detail {

/// The most nodes for a linkage, which holds the distance of every pair.
inline constexpr int max_linked_nodes = 4096;

/// Takes groupings into 2, 3 and more clusters in turn, scores them, and keeps the one that the options ask for.
class ClusterChoice {
public:
    /// `metric` is how the nodes are compared.
    ClusterChoice(const Model& model, Metric metric);

    const std::vector<float>& weights() const { return weights_; }
    /// The most clusters to score, and whether so many are worth it where each costs much.
    int most() const { return most_; }
    bool wants(int clusters) const;
    /// Whether so many are only a step toward the number that was asked for.
    bool only_passes(int clusters) const { return clusters < count_; }
    /// Takes each node's cluster, the clusters' padded centres, and each node's distance from its own.
    void offer(const std::vector<std::int32_t>& members, const std::vector<float>& centres,
               const std::vector<float>& distances);
    /// The distance between two padded rows.
    double distance(const float* a, const float* b) const;
    /// Sets the model's clusters and their scores.
    void finish(Model& model);

private:
    std::vector<float> weights_;
    Metric metric_;
    std::size_t width_;
    int count_, most_;
    bool searches_;
    double least_ = INFINITY;
    int best_count_ = 1;
    std::vector<std::int32_t> best_;
    std::vector<ClusterScore> scores_;
};

/// The rows at a length of 1, but for those of zeros.
Array<float> directions(const Array<float>& rows);

/// Each offers its groupings of the points, which are the map's nodes, or for the cosine their directions.
void group_by_kmeans(const Net& map, const Array<float>& points, ClusterChoice& choice);
void group_by_linkage(Net& map, const Array<float>& points, const std::vector<std::int64_t>& hits, ClusterMethod method,
                      ClusterChoice& choice);

/// Throws a LimitError if the options' method cannot group so many nodes.
void check_clustering(const Context& gpu, const Options& options);
/// Sets the clusters and their scores, in a model that has its hits and labels.
void group_nodes(Net& map, Model& model);

} // namespace tx::som::detail
