// k-means on the codebook. Centres are added one at a time where the fit is worst, so it needs no random restarts.
#include <texelate/som/detail/batch.hpp>

#include <texelate/algorithm/group.hpp>
#include <texelate/array/creation.hpp>
#include <texelate/array/reductions.hpp>

#include <cmath>
#include <numeric>

namespace tx::som::detail {
namespace {

class KMeans {
public:
    KMeans(Array<float> nodes, Array<float> weights) : nodes_(std::move(nodes)), weights_(std::move(weights)) {
        centres_ = slice(nodes_, {{0, 1}}).evaluate();
        assign();
    }

    int count() const { return static_cast<int>(centres_.shape()[0]); }
    const std::vector<std::int32_t>& members() const { return members_; }

    /// Adds a centre, unless every node is at one already.
    bool grow() {
        const std::vector<float> costs = (square(fit_.distance) * at(weights_, 0, 1)).to_vector();
        const std::int64_t worst = std::max_element(costs.begin(), costs.end()) - costs.begin();
        if (costs[worst] == 0) return false;
        centres_ = concatenate({centres_, slice(nodes_, {{worst, worst + 1}})}).evaluate();
        return true;
    }

    /// Runs Lloyd's steps until no node changes its cluster.
    void settle(int most_steps) {
        assign();
        for (int step = 0; step < most_steps; ++step) {
            const Groups groups(fit_.index, count());
            const Array<float> weight = groups.sum(weights_).evaluate();
            const Array<float> own = take(centres_, fit_.index, {0, Bounds::clip});
            centres_ = (centres_ + groups.sum((nodes_ - own) * weights_) / maximum(weight, 1e-30f)).evaluate();
            if (!assign()) break;
        }
    }

    /// The mean, over the clusters, of the worst ratio of two clusters' scatter to the distance between them.
    double davies_bouldin() const {
        const Groups groups(fit_.index, count());
        const Array<float> scatter =
            (groups.sum(expand_dims(fit_.distance, 1) * weights_) / groups.sum(weights_)).evaluate();
        const Array<float> apart = sqrt(pairwise(centres_, centres_, Pairing::squared_distance));
        return mean(max(where(apart > 0, (scatter + transpose(scatter)) / apart, 0.0f), {.axis = 1})).item();
    }

private:
    /// Returns whether any node moved.
    bool assign() {
        fit_ = nearest(nodes_, centres_);
        evaluate(fit_.index, fit_.distance);
        const std::vector<std::int32_t> before = std::exchange(members_, fit_.index.to_vector());
        return before != members_;
    }

    Array<float> nodes_;
    Array<float> weights_;
    Array<float> centres_;
    Nearest fit_;
    std::vector<std::int32_t> members_;
};

} // namespace

std::vector<std::int32_t> cluster(const Array<float>& nodes, const std::vector<std::int64_t>& hits, int count) {
    std::vector<std::int32_t> best(hits.size());
    if (count == 1) return best;
    // Nodes that no row chose lie between the real groups, so they count for little.
    const double mean_hits = std::accumulate(hits.begin(), hits.end(), 0.0) / hits.size();
    std::vector<float> weights(hits.size());
    std::ranges::transform(hits, weights.begin(), [&](std::int64_t rows) { return rows / mean_hits + 0.01; });
    KMeans means(nodes, nodes.context().upload(weights, {weights.size(), 1}));

    // One cluster for each node would score best of all, and say nothing.
    const int most = count > 0 ? count : std::clamp(static_cast<int>(std::sqrt(hits.size())), 2, 8);
    double least = INFINITY;
    while (means.count() < most && means.grow()) {
        means.settle(count > 0 && means.count() < most ? 3 : 30);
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
