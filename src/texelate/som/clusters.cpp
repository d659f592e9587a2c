#include <texelate/som/detail/clusters.hpp>

#include <texelate/ops/reduce/reductions.hpp>
#include <texelate/som/som.hpp>
#include <texelate/stream/tiles.hpp>

#include <numeric>

namespace tx::som {
namespace detail {
namespace {

/// The number of clusters that the options or the labels ask for, or 0.
int wanted_clusters(const Model& model) {
    const std::size_t labels = model.labels.size();
    const bool by_labels =
        model.options.clusters == 0 && model.options.max_clusters == 0 && labels >= 2 && labels <= 20;
    return std::min(by_labels ? static_cast<int>(labels) : model.options.clusters, model.grid().nodes());
}

} // namespace

ClusterChoice::ClusterChoice(const Model& model, Metric metric)
    : metric_(metric), width_(padded_width(std::ssize(model.features))), count_(wanted_clusters(model)),
      searches_(model.options.max_clusters == 0), best_(model.hits.size()) {
    // One cluster for each node would score best of all, and say nothing.
    const int nodes = model.grid().nodes(), usual = std::max({2, static_cast<int>(std::sqrt(nodes)), nodes / 8});
    most_ = std::min(std::max(count_, searches_ ? std::min(usual, 100) : model.options.max_clusters), nodes);
    // Nodes that no row chose lie between the real groups, so they count for little.
    std::vector<double> hits = model.node_weights;
    if (hits.empty()) hits.assign(model.hits.begin(), model.hits.end());
    const double mean_hits = std::accumulate(hits.begin(), hits.end(), 0.0) / nodes;
    for (const double rows : hits) weights_.push_back(static_cast<float>((rows > 0 ? rows / mean_hits : 0) + 0.01));
}

bool ClusterChoice::wants(int clusters) const {
    // The index may rise for a while before it falls to the true number of groups, if those are many. While they are
    // still being parted, each further cluster takes much of the variance that is left.
    const auto left = [&](std::size_t back) { return 1 - scores_[scores_.size() - back].explained; };
    const bool parting = scores_.size() >= 3 && left(1) < 0.75 * left(3);
    return clusters <= most_ && (!searches_ || clusters <= std::max(8, count_ > 0 ? count_ + 2 : best_count_ + 3) ||
                                 (parting && count_ == 0));
}

double ClusterChoice::distance(const float* a, const float* b) const {
    double total = 0;
    for (std::size_t i = 0; i < width_; ++i) {
        const double gap = std::abs(double{a[i]} - b[i]);
        total = metric_ == Metric::chebyshev ? std::max(total, gap)
                                             : total + (metric_ == Metric::manhattan ? gap : gap * gap);
    }
    return metric_ == Metric::euclidean ? std::sqrt(total) : total;
}

// The Davies-Bouldin index is the mean, over the clusters, of the worst ratio of two clusters' scatter to the distance
// between their centres.
void ClusterChoice::offer(const std::vector<std::int32_t>& members, const std::vector<float>& centres,
                          const std::vector<float>& distances) {
    const int clusters = static_cast<int>(centres.size() / width_);
    std::vector<double> scatter(clusters), weight(clusters), worst(clusters);
    double within = 0;
    for (std::size_t i = 0; i < members.size(); ++i) {
        if (members[i] < 0) continue;
        scatter[members[i]] += 1.0 * distances[i] * weights_[i];
        weight[members[i]] += weights_[i];
        within += 1.0 * distances[i] * distances[i] * weights_[i];
    }
    // Squares about the mean are the sum over the pairs, divided by the weight.
    const double total_weight = std::accumulate(weight.begin(), weight.end(), 0.0);
    double between = 0;
    for (int a = 0; a < clusters; ++a) {
        for (int b = 0; b < a; ++b) {
            const double apart = distance(&centres[a * width_], &centres[b * width_]);
            between += weight[a] * weight[b] / total_weight * apart * apart;
            const double ratio = apart > 0 ? (scatter[a] / weight[a] + scatter[b] / weight[b]) / apart : 0;
            worst[a] = std::max(worst[a], ratio), worst[b] = std::max(worst[b], ratio);
        }
    }
    const double index = std::accumulate(worst.begin(), worst.end(), 0.0) / clusters;
    const double explained = within > 0 ? between / (between + within) : 1;
    // An empty cluster has no scatter.
    const bool scored = std::ranges::min(weight) > 0 && std::isfinite(index + explained);
    if (scored) scores_.push_back({clusters, index, explained});
    if (count_ > 0 ? clusters <= count_ : scored && index < least_)
        least_ = index, best_ = members, best_count_ = clusters;
}

void ClusterChoice::finish(Model& model) {
    // Number the clusters in the order in which the map shows them.
    std::vector<std::int32_t> numbers(best_count_, -1);
    std::int32_t next = 0;
    for (std::int32_t& member : best_) {
        if (numbers.at(member) < 0) numbers[member] = next++;
        member = numbers[member];
    }
    model.clusters = std::move(best_);
    model.cluster_scores = std::move(scores_);
}

Array<float> directions(const Array<float>& rows) {
    const Array<float> lengths = norm(rows, {.axis = 1, .keepdims = true});
    return where(lengths > 0, rows / lengths, 0.0f).evaluate();
}

void check_clustering(const Context& gpu, const Options& options) {
    if (options.cluster_method == ClusterMethod::kmeans) return;
    const double nodes = options.grid.nodes(), needed = 4 * sizeof(float) * nodes * nodes;
    if (nodes > max_linked_nodes)
        throw LimitError(concat(name_of(options.cluster_method), " linkage takes at most ", max_linked_nodes,
                                " nodes, not ", options.grid.nodes(), "; use a smaller map, or kmeans"));
    if (needed > static_cast<double>(stream::memory_budget(gpu)))
        throw LimitError(concat("a linkage of ", options.grid.nodes(), " nodes needs ", bytes_text(needed),
                                " of GPU memory; use a smaller map, or kmeans"));
}

void group_nodes(Net& map, Model& model) {
    model.clusters.assign(model.hits.size(), 0);
    model.cluster_scores.clear();
    if (model.grid().nodes() == 1 || (wanted_clusters(model) == 1 && model.options.max_clusters == 0)) return;
    // The Euclidean distances of unit vectors are in the same order as their angles.
    const bool spherical = map.metric == Metric::cosine;
    const Array<float> points = spherical ? directions(map.nodes) : map.nodes;
    const ClusterMethod method = model.options.cluster_method;
    ClusterChoice choice(model, spherical || method == ClusterMethod::ward ? Metric::euclidean : map.metric);
    method == ClusterMethod::kmeans ? group_by_kmeans(map, points, choice)
                                    : group_by_linkage(map, points, model.hits, method, choice);
    choice.finish(model);
}

} // namespace detail

void cluster(const Context& gpu, Model& model, const Control& control) {
    model.check();
    Options{.clusters = model.options.clusters, .max_clusters = model.options.max_clusters}.check();
    const auto scope = gpu.scope();
    detail::check_clustering(gpu, model.options);
    detail::Net net = detail::net_of(gpu, model);
    net.poll = control.poll;
    Model grouped{.options = model.options,
                  .features = model.features,
                  .hits = model.hits,
                  .labels = model.labels,
                  .node_weights = model.node_weights};
    detail::group_nodes(net, grouped); // A run that is stopped leaves the model as it was.
    model.clusters = std::move(grouped.clusters);
    model.cluster_scores = std::move(grouped.cluster_scores);
}

} // namespace tx::som
