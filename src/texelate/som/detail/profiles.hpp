// What the clusters are like, for tables, pictures and the report.
#pragma once

#include <texelate/plot/charts.hpp>
#include <texelate/som/model.hpp>

namespace tx::som::detail {

class Profiles {
public:
    explicit Profiles(const Model& model);

    const std::vector<ClusterProfile>& clusters() const { return clusters_; }
    /// Up to `most` features in order: those in which the clusters differ most.
    std::vector<std::size_t> telling_features(std::size_t most) const;
    /// A cluster's mean of a feature, shaded by how far it is from that of all the rows.
    plot::Shaded cell(std::size_t cluster, std::size_t feature) const;
    /// The few features that set a cluster apart, in words.
    std::string distinction(std::size_t cluster) const;

private:
    /// The difference from the mean of all the rows, in standard deviations of the nodes' means; NaN if there is none.
    double standing(std::size_t cluster, std::size_t feature) const;
    std::string text(std::size_t feature, double mean) const;

    const Model& model_;
    std::size_t numbers_;
    std::vector<ClusterProfile> clusters_;
    std::vector<double> means_, spreads_;
};

/// For each cluster, its rows under each of a breakdown's names.
std::vector<std::vector<std::int64_t>> rows_by_cluster(const Model& model, const Breakdown& breakdown);

std::string clusters_csv(const Model& model);
std::string scores_csv(const Model& model);

} // namespace tx::som::detail
