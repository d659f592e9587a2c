#include <texelate/ops/nearest/nearest.hpp>

#include <texelate/ops/matmul/passes.hpp>
#include <texelate/ops/nearest/passes.hpp>
#include <texelate/ops/reduce/internal.hpp>

#include <limits>

namespace tx {
namespace {

/// A row that is too long for a float becomes NaN, which the screen leaves to the direct distances.
Array<float> unit_rows(const Array<float>& x) {
    const Array<float> lengths = norm(x, {.axis = 1, .keepdims = true});
    return x / where(isfinite(lengths), lengths, std::numeric_limits<float>::quiet_NaN());
}

/// The half of a job that depends only on the nodes.
plan::NearestJob prepare(plan::NearestJob job, const Array<float>& nodes, Metric metric) {
    job.pairing = job.metric;
    job.nodes = job.screen_nodes = nodes.node();
    if (metric == Metric::manhattan || metric == Metric::chebyshev) {
        job.centre = job.bias = job.reach = graph::constant(0, DType::float32, {1});
        return job;
    }
    // Between unit vectors the squared distance is twice the cosine distance, which for a zero vector is 1.
    const Array<bool> vanishes = !any(nodes, {.axis = 1, .keepdims = true});
    const Array<float> points = metric == Metric::cosine ? where(vanishes, 0, unit_rows(nodes)) : nodes;
    // Measuring from the nodes' centre keeps |w|^2 - 2 x.w from cancelling.
    const Array<float> centre = sum(points, {.axis = 0}) * (1.0 / static_cast<double>(nodes.shape()[0]));
    const Array<float> squares = sum(square(points - centre), {.axis = 1, .keepdims = true});
    const Array<float> bias = metric == Metric::cosine ? squares + vanishes : squares;
    job.pairing = "DOT";
    job.screen_nodes = ((points - centre) * -2).node();
    job.centre = centre.node();
    job.bias = bias.node();
    job.reach = max(bias).node();
    return job;
}

} // namespace

Nearest nearest(const Array<float>& samples, const Array<float>& nodes, const NearestOptions& options) {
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
    const plan::NearestJob kind{metrics[static_cast<int>(options.metric)], depth};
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
        const Array<float> screened = options.metric == Metric::cosine ? unit_rows(tile) : tile;
        Nearest best;
        for (std::size_t i = 0; i < groups.size(); ++i) {
            plan::NearestJob job = jobs[i];
            job.samples = tile.node();
            job.screen_samples = screened.node();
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
