// k-means on the codebook. Centres are added one at a time where the fit is worst, so it needs no random restarts.
#include <texelate/som/detail/clusters.hpp>

#include <texelate/array/compile.hpp>
#include <texelate/array/creation.hpp>
#include <texelate/ops/reduce/reductions.hpp>

namespace tx::som::detail {
namespace {

/// A step of k-means through every point's differences from every centre: the points' nearest centres and distances,
/// padded to whole words, and the means of each centre's points. For a few centres that is much quicker than the tuned
/// search and sums, which take three times the passes and leave most of a GPU idle.
auto step_by_differences(const Array<float>& points, const Array<float>& weights, const Array<float>& centres,
                         Metric metric) {
    const std::int64_t count = centres.shape()[0], groups = points.shape()[1] / 4;
    const std::int64_t words = ceil_div(points.shape()[0], 32), run = ceil_div(words, 64), short_run = 16;
    const int ord = metric == Metric::euclidean ? 2 : metric == Metric::manhattan ? 1 : 0;
    const auto call = [&](const char* name) { return Call{points.context(), name, {}}.with_rows("centres", centres); };

    Array<float> parts;
    if (points.context().device().software && points.size() >= 1 << 17) {
        // Blocks of four points take more passes and leave a GPU idle, but a CPU makes under half as many fetches.
        const Array<float> gaps = pairwise(points, centres, tx::detail::pairing_of(metric));
        parts = reshape(padded(gaps), {points.shape()[0], 1, -1, 4});
    } else {
        Call gaps = call("centre_gaps").with_rows("x", points).with("ord", ord).with("run", short_run);
        parts = gaps.run({points.shape()[0], ceil_div(groups, short_run), ceil_div(count, 4)}, 100 * short_run);
    }
    const Call choice = call("centre_choice").with("parts", parts).with("ord", ord);
    const auto [members, distances] = choice.run<std::int32_t, float>({32 * words}, 16 * groups);

    Call sums = call("centre_sums").with_rows("x", points).with("weights", weights).with("run", run);
    sums.with("members", reshape(members, {words, 8, 4}));
    const Shape shares{count, ceil_div(words, run), groups + 1};
    const Array<float> means =
        call("centre_means").with("parts", sums.run(shares, 1600 * run)).run({count, groups}, 6400);
    return std::tuple(members, distances, reshape(means, centres.shape()));
}

/// Lloyd's steps are epochs with no smoothing, of a net whose nodes are the centres and whose rows are the map's nodes.
class Lloyd {
public:
    Lloyd(const Net& map, const Array<float>& points, const std::vector<float>& weights)
        : net{map, map.features, map.metric == Metric::cosine ? Metric::euclidean : map.metric, map.kernel, false},
          points_(points), weights_(map.gpu.upload(weights)), feed_(points, weights_),
          spherical_(map.metric == Metric::cosine) {}

    /// The points' clusters and distances.
    using Fit = std::pair<std::vector<std::int32_t>, std::vector<float>>;

    /// Moves the centres until no point changes its cluster.
    Fit converge(int most_steps) {
        Fit fit = suits_differences() ? by_differences(most_steps) : by_epochs(most_steps);
        fit.first.resize(feed_.rows()), fit.second.resize(feed_.rows());
        return fit;
    }

    Net net;

private:
    /// Those kernels loop over a 64th of the points, and square their differences as they are.
    bool suits_differences() {
        if (net.nodes.shape()[0] > 16 || net.is_small(feed_.rows()) || feed_.rows() > 1 << 20 ||
            net.features > 1 << 15 || points_.size() > net.gpu.limits().page_elements() / 16)
            return false;
        if (!largest_) largest_ = max(abs(points_)).item();
        return *largest_ > 1e-6f && *largest_ < 1e15f;
    }

    void begin_step() { net.before_pass(16 * points_.size() + (1 << 20)); }

    Fit by_differences(int most_steps) {
        const auto step = compile([&](const Array<float>& centres, const Array<std::int32_t>& before) {
            const auto [members, distances, means] = step_by_differences(points_, weights_, centres, net.metric);
            return std::tuple(members, distances, spherical_ ? directions(means) : means,
                              sum((members != before).astype<float>()));
        });
        // The compute back end reads the count of changes while the next step runs, and so is never idle.
        const bool ahead = net.gpu.backend() == Backend::compute;
        auto latest = step(net.nodes, net.gpu.upload(std::vector<std::int32_t>(round_up(feed_.rows(), 32), -1)));
        for (int done = 0;; ++done) {
            begin_step();
            const auto [members, distances, means, changes] = latest;
            if (ahead && done < most_steps) latest = step(means, members);
            if (done == most_steps || changes.item() == 0) return {members.to_vector(), distances.to_vector()};
            if (!ahead) latest = step(means, members);
            net.nodes = means;
        }
    }

    Fit by_epochs(int most_steps) {
        std::vector<std::int32_t> members;
        for (int done = 0;; ++done) {
            begin_step();
            const Nearest fit = net.nearest(points_);
            const std::vector<std::int32_t> before = std::exchange(members, fit.index.to_vector());
            if (done == most_steps || before == members) return {std::move(members), fit.distance.to_vector()};
            net.origin = net.nodes;
            RunningSum sums;
            feed_.each([&](const Block& block) {
                sums.add(net.sums(block, slice(fit.index, {{block.first, block.first + block.rows()}})));
            });
            net.move(std::move(sums).total());
            if (spherical_) net.nodes = directions(net.nodes);
        }
    }

    Array<float> points_, weights_;
    Feed feed_;
    bool spherical_;
    std::optional<float> largest_;
};

} // namespace

void group_by_kmeans(const Net& map, const Array<float>& points, ClusterChoice& choice) {
    const std::vector<float>& weights = choice.weights();
    Lloyd lloyd(map, points, weights);
    Array<float>& centres = lloyd.net.nodes;
    // The first centre is there twice, as a single one would need programs of its own. The copy wins no tie.
    centres = take(points, map.gpu.upload({0, 0}), {0, Bounds::clip}).evaluate();
    auto [members, costs] = lloyd.converge(0);
    for (int count = 2; choice.wants(count); ++count) {
        for (std::size_t i = 0; i < costs.size(); ++i) costs[i] *= std::sqrt(weights[i]);
        const auto worst = std::ranges::max_element(costs);
        if (*worst == 0) break; // Every node is at a centre already.
        const std::int64_t node = worst - costs.begin();
        centres = concatenate({slice(centres, {{0, count - 1}}), slice(points, {{node, node + 1}})}).evaluate();
        std::tie(members, costs) = lloyd.converge(choice.only_passes(count) ? 3 : 30);
        choice.offer(members, centres.to_vector(), costs);
    }
}

} // namespace tx::som::detail
