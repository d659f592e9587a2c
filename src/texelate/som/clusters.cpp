// k-means on the codebook. Centres are added one at a time where the fit is worst, so it needs no random restarts.
#include <texelate/som/detail/batch.hpp>

#include <texelate/array/creation.hpp>
#include <texelate/ops/reduce/reductions.hpp>

#include <Eigen/Core>

#include <numeric>

namespace tx::som::detail {
namespace {

/// The rows at a length of 1, but for those of zeros.
Array<float> directions(const Array<float>& rows) {
    const Array<float> lengths = norm(rows, {.axis = 1, .keepdims = true});
    return where(lengths > 0, rows / lengths, 0.0f).evaluate();
}

/// A step of k-means through every point's differences from every centre: the points' nearest centres, and the lazy
/// means of each centre's points. For a few centres that is much quicker than the tuned search and sums, which take
/// twice the passes and leave most of a GPU idle.
std::pair<Nearest, Array<float>> step_by_differences(const Net& net, const Array<float>& points,
                                                     const Array<float>& weights) {
    const Array<float> gaps = expand_dims(points, 1) - net.nodes;
    const double order = net.metric == Metric::euclidean ? 2 : net.metric == Metric::manhattan ? 1 : INFINITY;
    const Array<float> distances = norm(gaps, {.ord = order, .axis = 2}).evaluate();
    const Nearest fit{argmin(distances, {.axis = 1}), min(distances, {.axis = 1})};
    const auto own = expand_dims(fit.index, 1) == arange(net.gpu, net.nodes.shape()[0]);
    const Array<float> shares = where(expand_dims(own, 2), reshape(weights, {-1, 1, 1}), 0.0f);
    evaluate(fit.index, fit.distance);
    // Reductions of the same extents share their passes.
    const Array<float> total = sum(broadcast_to(shares, gaps.shape()), {.axis = 0});
    return {fit, where(total > 0, net.nodes + sum(gaps * shares, {.axis = 0}) / total, net.nodes)};
}

/// Moves each centre to the mean of its members, through the net's own sums.
void move_centres(Net& net, Feed& feed, const Array<std::int32_t>& members) {
    net.origin = net.nodes;
    RunningSum sums;
    feed.each([&](const Block& block) {
        sums.add(net.sums(block, slice(members, {{block.first, block.first + block.rows()}})));
    });
    net.move(std::move(sums).total());
}

/// The mean, over a few clusters, of the worst ratio of two clusters' scatter to the distance between their centres.
double davies_bouldin(const Net& net, const std::vector<std::int32_t>& members, const std::vector<float>& distances,
                      const std::vector<float>& weights) {
    const std::vector<float> values = net.nodes.to_vector();
    const auto centres = Eigen::MatrixXf::Map(values.data(), net.nodes.shape()[1], net.nodes.shape()[0]);
    Eigen::ArrayXd scatter = Eigen::ArrayXd::Zero(centres.cols()), weight = scatter, worst = scatter;
    for (std::size_t i = 0; i < members.size(); ++i) {
        if (members[i] < 0) continue;
        scatter[members[i]] += 1.0 * distances[i] * weights[i];
        weight[members[i]] += weights[i];
    }
    scatter /= weight;
    for (int a = 0; a < centres.cols(); ++a) {
        for (int b = 0; b < centres.cols(); ++b) {
            const Eigen::VectorXd gap = (centres.col(a) - centres.col(b)).cast<double>().cwiseAbs();
            const double apart = net.metric == Metric::euclidean   ? gap.norm()
                                 : net.metric == Metric::manhattan ? gap.sum()
                                                                   : gap.maxCoeff();
            if (apart > 0) worst[a] = std::max(worst[a], (scatter[a] + scatter[b]) / apart);
        }
    }
    return scatter.hasNaN() ? INFINITY : worst.mean(); // An empty cluster has no scatter.
}

} // namespace

std::vector<std::int32_t> cluster(const Net& map, std::span<const double> hits, int count) {
    std::vector<std::int32_t> best(hits.size()), members;
    if (count == 1) return best;
    // Nodes that no row chose lie between the real groups, so they count for little.
    const double mean_hits = std::accumulate(hits.begin(), hits.end(), 0.0) / hits.size();
    std::vector<float> weights(hits.size());
    std::ranges::transform(hits, weights.begin(), [&](double rows) { return rows / mean_hits + 0.01; });

    // A step of k-means is an epoch with no smoothing, of a net whose nodes are the centres and whose rows are the
    // map's nodes. For the cosine it works on unit vectors, whose Euclidean distances are in the same order as their
    // angles.
    const bool spherical = map.metric == Metric::cosine;
    const Array<float> points = spherical ? directions(map.nodes) : map.nodes;
    const Array<float> point_weights = map.gpu.upload(weights);
    Feed feed(points, point_weights);
    // The first centre is there twice, as a single one would need programs of its own. The copy wins no tie.
    const Array<float> first = take(points, map.gpu.upload({0, 0}), {0, Bounds::clip}).evaluate();
    Net net{map, map.features, spherical ? Metric::euclidean : map.metric, map.kernel, false, first};
    // The fragment shaders of a software renderer have no cores to fill, and do the differences at half the speed.
    const bool by_differences = (!map.gpu.device().software || map.gpu.backend() == Backend::compute) &&
                                points.size() <= map.gpu.limits().page_elements() / 16;
    // Runs Lloyd's steps until no node changes its cluster, and returns the nodes' distances from their centres.
    const auto converge = [&](int most_steps) {
        for (int step = 0;; ++step) {
            net.before_pass(16 * points.size() + (1 << 20)); // The rest of a step, with its waits for the GPU.
            const bool few = by_differences && net.nodes.shape()[0] <= 16 && !net.is_small(feed.rows());
            const auto [fit, means] =
                few ? step_by_differences(net, points, point_weights) : std::pair(net.nearest(points), Array<float>());
            const std::vector<std::int32_t> before = std::exchange(members, fit.index.to_vector());
            if (step == most_steps || (step > 0 && before == members)) return fit.distance.to_vector();
            if (few) {
                net.nodes = means.evaluate();
            } else {
                move_centres(net, feed, fit.index);
            }
            if (spherical) net.nodes = directions(net.nodes);
        }
    };

    // One cluster for each node would score best of all, and say nothing.
    const int most = count > 0 ? count : std::clamp(static_cast<int>(std::sqrt(hits.size())), 2, 8);
    double least = INFINITY;
    std::vector<float> costs = converge(0);
    for (int centres = 2; centres <= most; ++centres) {
        for (std::size_t i = 0; i < costs.size(); ++i) costs[i] *= std::sqrt(weights[i]);
        const auto worst = std::ranges::max_element(costs);
        if (*worst == 0) break; // Every node is at a centre already.
        const std::int64_t node = worst - costs.begin();
        net.nodes = concatenate({slice(net.nodes, {{0, centres - 1}}), slice(points, {{node, node + 1}})}).evaluate();
        costs = converge(count > 0 && centres < most ? 3 : 30);
        const double score = count > 0 ? -centres : davies_bouldin(net, members, costs, weights);
        if (score < least) std::tie(least, best) = std::pair(score, members);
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
