// Hierarchical clustering of the nodes, each weighted by its hits. The GPU measures every pair, and the host merges.
#include <texelate/som/detail/clusters.hpp>

#include <texelate/ops/nearest/nearest.hpp>

#include <numeric>

namespace tx::som::detail {
namespace {

/// The length of the cheapest path between each two nodes, where a step costs its squared length (Floyd and Warshall).
/// Many short steps then beat a long one. So the two ends of a long population are near through the nodes between them,
/// and a gap stays wide however narrow it is beside that population.
Array<float> path_distances(Net& map, Array<float> costs) {
    for (std::int64_t via = 0; via < costs.shape()[0]; ++via) {
        map.before_pass(costs.size());
        const Array<float> from = slice(costs, {{via, via + 1}}).evaluate(); // The costs are symmetric.
        costs = minimum(costs, reshape(from, {-1, 1}) + from).evaluate();
    }
    return sqrt(costs);
}

struct Merge {
    float height;
    int a, b;
};

/// Merges the two nearest groups until one is left, and returns the merges from the lowest up. It follows a chain of
/// nearest neighbours to a pair that are each other's, which takes a time in the square of the nodes.
std::vector<Merge> agglomerate(std::vector<float> costs, std::vector<double> weights, bool ward) {
    const int count = static_cast<int>(weights.size());
    const auto cost = [&](int a, int b) -> float& { return costs[static_cast<std::size_t>(a) * count + b]; };
    for (int a = 0; a < count; ++a) {
        for (int b = 0; b < a; ++b) {
            const double share = ward ? weights[a] * weights[b] / (weights[a] + weights[b]) : 1;
            cost(a, b) = cost(b, a) = static_cast<float>(share * cost(a, b));
        }
    }
    std::vector<int> left(count), chain;
    std::iota(left.begin(), left.end(), 0);
    std::vector<Merge> merges;
    while (left.size() > 1) {
        if (chain.empty()) chain.push_back(left[0]);
        const int a = chain.back(), before = chain.size() > 1 ? chain.end()[-2] : -1;
        int b = before;
        for (const int other : left)
            if (other != a && (b < 0 || cost(a, other) < cost(a, b))) b = other;
        if (b != before) {
            chain.push_back(b);
            continue;
        }
        chain.resize(chain.size() - 2);
        const float height = merges.emplace_back(Merge{cost(a, b), a, b}).height;
        std::erase(left, b);
        for (const int c : left) { // The formula of Lance and Williams.
            const double extra = ward ? weights[c] : 0;
            const double sum = (weights[a] + extra) * cost(a, c) + (weights[b] + extra) * cost(b, c) - extra * height;
            cost(a, c) = cost(c, a) = std::max(static_cast<float>(sum / (weights[a] + weights[b] + extra)), height);
        }
        weights[a] += weights[b];
    }
    std::ranges::stable_sort(merges, {}, &Merge::height);
    return merges;
}

/// Each node's cluster after some merges.
std::vector<std::int32_t> cut_after(std::span<const Merge> merges, int count) {
    std::vector<std::int32_t> parent(count), members(count, -1);
    std::iota(parent.begin(), parent.end(), 0);
    for (const Merge& merge : merges) parent[merge.b] = merge.a;
    std::int32_t next = 0;
    for (int node = 0; node < count; ++node) {
        int root = node;
        while (parent[root] != root) root = parent[root] = parent[parent[root]];
        if (members[root] < 0) members[root] = next++;
        members[node] = members[root];
    }
    return members;
}

/// Offers such clusters of the padded points, with their means as centres.
void offer_with_means(ClusterChoice& choice, const std::vector<float>& points, const std::vector<std::int32_t>& members,
                      int clusters) {
    const std::size_t width = points.size() / members.size();
    std::vector<double> sums(clusters * width), weight(clusters);
    for (std::size_t node = 0; node < members.size(); ++node) {
        const double own = choice.weights()[node];
        weight[members[node]] += own;
        for (std::size_t i = 0; i < width; ++i) sums[members[node] * width + i] += own * points[node * width + i];
    }
    std::vector<float> centres(sums.size()), distances(members.size());
    for (std::size_t i = 0; i < sums.size(); ++i) centres[i] = static_cast<float>(sums[i] / weight.at(i / width));
    for (std::size_t node = 0; node < members.size(); ++node)
        distances[node] = static_cast<float>(choice.distance(&points[node * width], &centres[members[node] * width]));
    choice.offer(members, centres, distances);
}

} // namespace

void group_by_linkage(Net& map, const Array<float>& points, const std::vector<std::int64_t>& hits, ClusterMethod method,
                      ClusterChoice& choice) {
    const bool ward = method == ClusterMethod::ward;
    const Pairing pairing = tx::detail::pairing_of(ward ? Metric::euclidean : map.metric);
    Array<float> costs = pairwise(points, points, pairing);
    if (pairing != Pairing::squared_distance) costs = costs * costs;
    const std::vector<float> all = std::exchange(costs, {}).to_vector();

    // A node that no row chose lies between groups, and would bridge them. It goes with the nearest that has rows.
    std::vector<std::size_t> chosen;
    for (std::size_t node = 0; node < hits.size(); ++node)
        if (hits[node] > 0) chosen.push_back(node);
    if (chosen.size() < 2) return;
    const int count = static_cast<int>(chosen.size());
    std::vector<float> among;
    std::vector<double> weights;
    std::vector<std::ptrdiff_t> nearest(hits.size());
    for (std::size_t node = 0; node < hits.size(); ++node) {
        const auto cost = [&](std::size_t other) { return all[node * hits.size() + other]; };
        nearest[node] =
            (hits[node] > 0 ? std::ranges::find(chosen, node) : std::ranges::min_element(chosen, {}, cost)) -
            chosen.begin();
        if (hits[node] == 0) continue;
        std::ranges::transform(chosen, std::back_inserter(among), cost);
        weights.push_back(choice.weights()[node]);
    }
    if (!ward) among = path_distances(map, map.gpu.upload(among, {count, count})).to_vector();
    const std::vector<Merge> merges = agglomerate(std::move(among), std::move(weights), ward);
    const std::vector<float> on_host = points.to_vector();
    // Nodes at one place stay together.
    for (int clusters = 2; clusters <= std::min(choice.most(), count) && merges[count - clusters].height > 0;
         ++clusters) {
        map.before(64.0 * static_cast<double>(points.size()));
        const std::vector<std::int32_t> cut = cut_after(std::span(merges).first(count - clusters), count);
        std::vector<std::int32_t> members(hits.size());
        std::ranges::transform(nearest, members.begin(), [&](std::ptrdiff_t place) { return cut[place]; });
        offer_with_means(choice, on_host, members, clusters);
    }
}

} // namespace tx::som::detail
