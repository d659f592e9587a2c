#include <texelate/ops/nearest/nearest.hpp>

#include <texelate/ops/matmul/passes.hpp>
#include <texelate/ops/nearest/cells.hpp>
#include <texelate/ops/nearest/passes.hpp>
#include <texelate/ops/reduce/internal.hpp>

#include <limits>

namespace tx {
namespace {

/// The half of a job that depends only on the nodes.
plan::NearestJob prepare(plan::NearestJob job, const Array<float>& nodes, Metric metric) {
    job.pairing = job.metric;
    job.nodes = job.screen_nodes = nodes.node();
    // Only the blocked screen can take missing values out of a product. Elsewhere plain differences cost no more than a
    // product of twice the length would.
    const bool blocked = detail::target_of(nodes).compute && !job.narrow;
    if (metric == Metric::manhattan || metric == Metric::chebyshev || (job.gaps && !blocked)) {
        if (metric == Metric::euclidean) job.pairing = "SQUARED_DISTANCE";
        job.centre = job.bias = job.reach = graph::constant(0, DType::float32, {1});
        if (job.gaps) job.reach = max(abs(nodes)).node();
        return job;
    }
    // Between unit vectors the squared distance is twice the cosine distance, which for a zero vector is 1.
    const Array<bool> vanishes = !any(nodes, {.axis = 1, .keepdims = true});
    Array<float> points = nodes;
    if (metric == Metric::cosine) {
        const Array<float> factors = detail::unit_factors(nodes);
        job.node_factors = factors.node();
        points = where(vanishes, 0, nodes * reshape(factors, {-1, 1}));
    }
    // Measuring from the nodes' centre keeps |w|^2 - 2 x.w from cancelling.
    const Array<float> centre = sum(points, {.axis = 0}) * (1.0 / static_cast<double>(nodes.shape()[0]));
    const Array<float> squares = sum(square(points - centre), {.axis = 1, .keepdims = true});
    const Array<float> bias = metric == Metric::cosine ? squares + vanishes : squares;
    job.pairing = "DOT";
    job.screen_nodes = (job.gaps ? points - centre : (points - centre) * -2).node();
    job.centre = (job.gaps ? centre * -2 : centre).node();
    job.bias = bias.node();
    job.reach = max(bias).node();
    return job;
}

} // namespace

Array<float> detail::unit_factors(const Array<float>& x) {
    const Array<float> lengths = norm(x, {.axis = 1});
    return 1 / where(lengths > 1e-37f && lengths < 1e37f, lengths, std::numeric_limits<float>::quiet_NaN());
}

Nearest nearest(const Array<float>& samples, const Array<float>& nodes, const NearestOptions& options) {
    return detail::nearest(samples, nodes, options, nullptr);
}

Nearest detail::nearest(const Array<float>& samples, const Array<float>& nodes, const NearestOptions& options,
                        const Cells* cells) {
    detail::common_engine("nearest", {samples, nodes, options.exclude ? AnyArray(*options.exclude) : AnyArray(nodes)});
    if (samples.rank() != 2 || nodes.rank() != 2 || samples.shape()[1] != nodes.shape()[1] || nodes.size() == 0)
        throw ShapeError(concat("nearest: needs shapes (N, D) and (K, D) with K and D at least 1, not ",
                                samples.shape(), " and ", nodes.shape()));
    const std::int64_t count = samples.shape()[0];
    if (options.exclude) dynamic::expect_size("nearest: exclude", options.exclude->shape(), count);
    detail::expect_int32_length("nearest", nodes.shape()[0]);
    if (count == 0) return {zeros<std::int32_t>(nodes.context(), {0}), zeros(nodes.context(), {0})};

    const plan::Target& target = detail::target_of(samples);
    const std::int64_t depth = round_up(nodes.shape()[1], 4);
    constexpr std::string_view metrics[] = {"EUCLIDEAN", "COSINE", "MANHATTAN", "CHEBYSHEV"};
    plan::NearestJob kind{metrics[static_cast<int>(options.metric)], depth};
    kind.gaps =
        options.gaps && (options.metric == Metric::euclidean || (options.metric != Metric::cosine && !target.compute));
    // Left to visit every node, the narrow screen is the quicker only if the nodes or the features are few.
    kind.narrow = (options.metric == Metric::euclidean || options.metric == Metric::cosine) && !options.exclude &&
                  plan::may_be_narrow(target, count, nodes.shape()[0], depth) &&
                  (cells != nullptr || nodes.shape()[0] <= 256 || depth <= 32);
    if (const std::int64_t most = plan::most_features(target); nodes.shape()[1] > most)
        throw LimitError(
            concat("nearest: ", nodes.shape()[1], " features are more than this device's limit of ", most));
    const std::vector<Range> groups = plan::tiles(nodes.shape()[0], plan::most_nodes(target, kind));
    std::vector<plan::NearestJob> jobs;
    jobs.reserve(groups.size());
    for (const Range& group : groups)
        jobs.push_back(prepare(kind, detail::pad_rows(detail::rows_of(nodes, group)), options.metric));

    std::vector<Array<std::int32_t>> indices;
    std::vector<Array<float>> distances;
    for (const Range& rows : plan::tiles(count, plan::most_samples(target, depth, groups[0].count))) {
        const Array<float> tile = detail::pad_rows(detail::rows_of(samples, rows));
        graph::NodePtr factors;
        if (options.metric == Metric::cosine) factors = (cells != nullptr ? cells->factors : unit_factors(tile)).node();
        Nearest best;
        for (std::size_t i = 0; i < groups.size(); ++i) {
            plan::NearestJob job = jobs[i];
            job.samples = tile.node();
            job.factors = factors;
            if (cells != nullptr) job.cells = {cells->pivots.node(), cells->order.node(), cells->keys.node()};
            if (options.exclude) {
                const auto barred = detail::rows_of(reshape(*options.exclude, {count}), rows) - groups[i].first;
                job.exclude = barred.astype<float>().node(); // A group has fewer than 2^24 nodes.
            }
            const plan::Nodes found = plan::recheck(target, job, plan::screen(target, job));
            const Nearest next{{samples.engine(), found[0]}, {samples.engine(), found[1]}};
            best = i == 0 ? next
                          : Nearest{where(next.distance < best.distance, next.index + groups[i].first, best.index),
                                    minimum(next.distance, best.distance)};
        }
        indices.push_back(best.index);
        distances.push_back(best.distance);
    }
    return {concatenate(indices), concatenate(distances)};
}

} // namespace tx
