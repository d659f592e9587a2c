#include <texelate/som/detail/profiles.hpp>

#include <texelate/io/write.hpp>
#include <texelate/som/detail/columns.hpp>

#include <cmath>
#include <numeric>

namespace tx::som {
namespace {

/// Visits each node's mean of each feature, with the weight of the rows behind it.
void each_mean(const Model& model, const auto& visit) {
    const std::vector<float>& means = model.means.empty() ? model.codebook : model.means;
    const std::size_t features = model.features.size();
    for (std::size_t node = 0; node < model.hits.size(); ++node) {
        const double rows =
            model.node_weights.empty() ? static_cast<double>(model.hits[node]) : model.node_weights[node];
        for (std::size_t i = node * features; i < (node + 1) * features; ++i)
            visit(node, i - node * features, means[i], model.known.empty() ? rows : model.known[i]);
    }
}

} // namespace

std::vector<ClusterProfile> cluster_profiles(const Model& model) {
    model.check();
    std::vector<ClusterProfile> profiles(std::ranges::max(model.clusters) + 1,
                                         {0, std::vector<double>(model.features.size())});
    std::vector<ClusterProfile> weights = profiles;
    for (std::size_t node = 0; node < model.hits.size(); ++node)
        profiles[model.clusters[node]].rows += model.hits[node];
    each_mean(model, [&](std::size_t node, std::size_t feature, double mean, double weight) {
        profiles[model.clusters[node]].means[feature] += weight * mean;
        weights[model.clusters[node]].means[feature] += weight;
    });
    const std::size_t numbers = detail::number_columns(model).size();
    for (std::size_t cluster = 0; cluster < profiles.size(); ++cluster) {
        for (std::size_t i = 0; i < model.features.size(); ++i) {
            double& mean = profiles[cluster].means[i];
            mean /= weights[cluster].means[i];
            if (i >= numbers) mean = std::abs(std::round(mean * 1e6) / 1e6); // A share of 0 or 1 should be just that.
        }
    }
    return profiles;
}

namespace detail {

Profiles::Profiles(const Model& model)
    : model_(model), numbers_(number_columns(model).size()), clusters_(cluster_profiles(model)),
      means_(model.features.size()), spreads_(means_) {
    std::vector<double> weights = means_;
    each_mean(model, [&](std::size_t, std::size_t i, double mean, double weight) { // Welford's update.
        if (weight <= 0) return;
        const double step = mean - means_[i];
        means_[i] += step * weight / (weights[i] += weight);
        spreads_[i] += weight * step * (mean - means_[i]);
    });
    for (std::size_t i = 0; i < means_.size(); ++i) {
        const double variance = i < numbers_ ? spreads_[i] / weights[i] : means_[i] * (1 - means_[i]);
        spreads_[i] = std::max(std::sqrt(std::max(variance, 0.0)), 1e-6 * std::abs(means_[i]));
    }
}

double Profiles::standing(std::size_t cluster, std::size_t feature) const {
    const double gap = clusters_[cluster].means[feature] - means_[feature];
    return spreads_[feature] > 0 ? gap / spreads_[feature] : 0 * gap;
}

std::string Profiles::text(std::size_t feature, double mean) const {
    if (std::isnan(mean)) return "";
    if (feature >= numbers_) return concat(std::lround(100 * mean), '%');
    // Enough digits to tell the clusters apart, and none that only rounding made.
    const double unit = std::pow(10.0, std::floor(std::log10(spreads_[feature])) - 2);
    const int digits = std::abs(means_[feature]) > 30 * spreads_[feature] ? 7 : 3;
    return value_text(model_, feature,
                      unit > 0 && std::abs(mean) < unit / 100 ? 0
                      : digits > 3 && unit > 0                ? std::round(mean / unit) * unit
                                                              : mean,
                      digits);
}

std::vector<std::size_t> Profiles::telling_features(std::size_t most) const {
    std::vector<std::size_t> features(means_.size());
    std::iota(features.begin(), features.end(), 0);
    std::vector<double> between(features.size());
    for (std::size_t cluster = 0; cluster < clusters_.size(); ++cluster)
        for (const std::size_t i : features)
            if (const double z = standing(cluster, i); !std::isnan(z))
                between[i] += z * z * static_cast<double>(clusters_[cluster].rows);
    std::ranges::stable_sort(features, std::greater(), [&](std::size_t i) { return between[i]; });
    features.resize(std::min(features.size(), most));
    std::ranges::sort(features);
    return features;
}

plot::Shaded Profiles::cell(std::size_t cluster, std::size_t feature) const {
    return {text(feature, clusters_[cluster].means[feature]), standing(cluster, feature) / 2};
}

std::string Profiles::distinction(std::size_t cluster) const {
    if (clusters_[cluster].rows == 0) return "No row lies here.";
    // Of a categorical column, only the value that is most in excess.
    std::vector<std::pair<double, std::size_t>> ranked;
    for (const ColumnSpan& column : columns_of(model_)) {
        std::size_t best = column.first;
        for (std::size_t i = column.first; i < column.first + column.count; ++i)
            if (standing(cluster, i) > standing(cluster, best)) best = i;
        if (const double size = std::abs(standing(cluster, best)); size >= 0.5) ranked.emplace_back(-size, best);
    }
    std::ranges::sort(ranked);
    ranked.resize(std::min<std::size_t>(ranked.size(), 3));
    if (ranked.empty()) return "Near the average in every feature.";
    return tx::detail::joined(ranked, "; ", [&](const std::pair<double, std::size_t>& entry) {
        const std::size_t i = entry.second;
        const bool high = standing(cluster, i) > 0, date = std::ranges::count(model_.dates, model_.features[i]) > 0;
        return concat(i >= numbers_ ? "often "
                      : date        ? (high ? "late " : "early ")
                      : high        ? "high "
                                    : "low ",
                      model_.named ? "" : "column ", model_.features[i], " (", text(i, clusters_[cluster].means[i]),
                      " against ", text(i, means_[i]), ')');
    });
}

std::vector<std::vector<std::int64_t>> rows_by_cluster(const Model& model, const Breakdown& breakdown) {
    std::vector rows(std::ranges::max(model.clusters) + 1, std::vector<std::int64_t>(breakdown.names.size()));
    for (std::size_t node = 0; node < breakdown.nodes.size(); ++node)
        for (const LabelCount& count : breakdown.nodes[node]) rows[model.clusters[node]][count.label] += count.rows;
    return rows;
}

std::string clusters_csv(const Model& model) {
    std::string text = "cluster,rows";
    for (const std::string& name : model.features)
        text += ',' + io::csv_field(name == "cluster" || name == "rows" ? "mean_" + name : name);
    int cluster = 0;
    for (const ClusterProfile& profile : cluster_profiles(model)) {
        text += concat('\n', cluster++, ',', profile.rows);
        for (std::size_t i = 0; i < profile.means.size(); ++i)
            text += ',' + (std::isnan(profile.means[i]) ? "" : value_text(model, i, profile.means[i]));
    }
    return text + '\n';
}

std::string scores_csv(const Model& model) {
    std::string text = "clusters,davies_bouldin,explained\n";
    for (const ClusterScore& score : model.cluster_scores)
        text += concat(score.clusters, ',', static_cast<float>(score.davies_bouldin), ',',
                       static_cast<float>(score.explained), '\n');
    return text;
}

} // namespace detail
} // namespace tx::som
