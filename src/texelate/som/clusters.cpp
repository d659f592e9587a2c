// k-means on the codebook. Centres are added one at a time where the fit is worst, so it needs no random restarts.
#include <texelate/som/detail/batch.hpp>

#include <texelate/array/creation.hpp>
#include <texelate/ops/reduce/reductions.hpp>
#include <texelate/ops/scatter/group.hpp>

#include <cmath>
#include <numeric>

namespace tx::som::detail {
namespace {

/// The rows at a length of 1, but for those of zeros.
Array<float> directions(const Array<float>& rows) {
    const Array<float> lengths = norm(rows, {.axis = 1, .keepdims = true});
    return where(lengths > 0, rows / lengths, 0.0f).evaluate();
}

/// For the cosine it works on unit vectors, whose Euclidean distances are in the same order as their angles.
class KMeans {
public:
    KMeans(Net& net, Array<float> weights)
        : pacer_(net.pacer), spherical_(net.metric == Metric::cosine),
          metric_(spherical_ ? Metric::euclidean : net.metric), nodes_(spherical_ ? directions(net.nodes) : net.nodes),
          weights_(std::move(weights)) {
        centres_ = node(0);
        assign();
    }

    int count() const { return static_cast<int>(centres_.shape()[0]); }
    const std::vector<std::int32_t>& members() const { return members_; }

    /// Adds a centre, unless every node is at one already.
    bool grow() {
        const std::vector<float> costs = (fit_.distance * sqrt(at(weights_, 0, 1))).to_vector();
        const std::int64_t worst = std::max_element(costs.begin(), costs.end()) - costs.begin();
        if (costs[worst] == 0) return false;
        centres_ = concatenate({centres_, node(static_cast<std::int32_t>(worst))}).evaluate();
        return true;
    }

    /// Runs Lloyd's steps until no node changes its cluster.
    void converge(int most_steps) {
        assign();
        for (int step = 0; step < most_steps; ++step) {
            const Array<float> sums = node_sums({0, nodes_, weights_, {}}, fit_.index, count(), centres_);
            centres_ = moved(centres_, centres_, sums.evaluate());
            if (spherical_) centres_ = directions(centres_);
            if (!assign()) break;
        }
    }

    /// The mean, over the clusters, of the worst ratio of two clusters' scatter to the distance between them.
    double davies_bouldin() const {
        const Groups groups(fit_.index, count());
        const Array<float> scatter =
            (groups.sum(expand_dims(fit_.distance, 1) * weights_) / groups.sum(weights_)).evaluate();
        const double order = metric_ == Metric::euclidean ? 2 : metric_ == Metric::manhattan ? 1 : INFINITY;
        const Array<float> apart = norm(expand_dims(centres_, 1) - centres_, {.ord = order, .axis = 2}).evaluate();
        return mean(max(where(apart > 0, (scatter + transpose(scatter)) / apart, 0.0f), {.axis = 1})).item();
    }

private:
    Array<float> node(std::int32_t index) const {
        return take(nodes_, nodes_.context().upload(std::vector{index}), {0, Bounds::clip}).evaluate();
    }

    /// Returns whether any node moved.
    bool assign() {
        pacer_.before_pass(16 * nodes_.size() + (1 << 20)); // The rest of a step, with its waits for the GPU.
        fit_ = pacer_.nearest(nodes_, centres_, {metric_});
        const std::vector<std::int32_t> before = std::exchange(members_, fit_.index.to_vector());
        return before != members_;
    }

    Pacer& pacer_;
    bool spherical_;
    Metric metric_;
    Array<float> nodes_;
    Array<float> weights_;
    Array<float> centres_;
    Nearest fit_;
    std::vector<std::int32_t> members_;
};

} // namespace

std::vector<std::int32_t> cluster(Net& net, std::span<const double> hits, int count) {
    std::vector<std::int32_t> best(hits.size());
    if (count == 1) return best;
    // Nodes that no row chose lie between the real groups, so they count for little.
    const double mean_hits = std::accumulate(hits.begin(), hits.end(), 0.0) / hits.size();
    std::vector<float> weights(hits.size());
    std::ranges::transform(hits, weights.begin(), [&](double rows) { return rows / mean_hits + 0.01; });
    KMeans means(net, net.nodes.context().upload(weights, {weights.size(), 1}));

    // One cluster for each node would score best of all, and say nothing.
    const int most = count > 0 ? count : std::clamp(static_cast<int>(std::sqrt(hits.size())), 2, 8);
    double least = INFINITY;
    while (means.count() < most && means.grow()) {
        means.converge(count > 0 && means.count() < most ? 3 : 30);
        const double score = count > 0 ? -means.count() : means.davies_bouldin();
        if (score < least) std::tie(least, best) = std::pair(score, means.members());
    }
    // Number the clusters in the order in which the map shows them.
    std::vector<std::int32_t> numbers(most, -1);
    std::int32_t next = 0;
    for (std::int32_t& member : best) {
        if (numbers.at(member) < 0) numbers[member] = next++;
        member = numbers[member];
    }
    return best;
}

} // namespace tx::som::detail
