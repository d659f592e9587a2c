// k-means on the codebook. Centres are added one at a time where the fit is worst, so it needs no random restarts.
#include <texelate/som/detail/clusters.hpp>

#include <texelate/array/creation.hpp>
#include <texelate/ops/reduce/reductions.hpp>

namespace tx::som::detail {
namespace {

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

} // namespace

void group_by_kmeans(const Net& map, const Array<float>& points, ClusterChoice& choice) {
    // A step of k-means is an epoch with no smoothing, of a net whose nodes are the centres and whose rows are the
    // map's nodes.
    const bool spherical = map.metric == Metric::cosine;
    const std::vector<float>& weights = choice.weights();
    std::vector<std::int32_t> members;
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

    std::vector<float> costs = converge(0);
    for (int centres = 2; choice.wants(centres); ++centres) {
        for (std::size_t i = 0; i < costs.size(); ++i) costs[i] *= std::sqrt(weights[i]);
        const auto worst = std::ranges::max_element(costs);
        if (*worst == 0) break; // Every node is at a centre already.
        const std::int64_t node = worst - costs.begin();
        net.nodes = concatenate({slice(net.nodes, {{0, centres - 1}}), slice(points, {{node, node + 1}})}).evaluate();
        costs = converge(choice.only_passes(centres) ? 3 : 30);
        choice.offer(members, net.nodes.to_vector(), costs);
    }
}

} // namespace tx::som::detail
