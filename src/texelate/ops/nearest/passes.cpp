#include <texelate/ops/nearest/passes.hpp>

#include <texelate/compile/builder.hpp>
#include <texelate/compile/views.hpp>
#include <texelate/core/text.hpp>
#include <texelate/ops/matmul/passes.hpp>

#include <algorithm>

namespace tx::plan {
namespace {

/// The screen reports on chunks of nodes, so that a near tie costs a direct search of one chunk only.
std::int64_t chunk_nodes(const Target& target, std::int64_t depth) {
    return target.compute ? round_up(ceil_div(65536, depth), tile_side) : round_up(ceil_div(8192, depth), 16);
}

/// With few features, keeping score costs as much as the products, so the screen only picks a group of four nodes.
int group_size(const NearestJob& job) { return job.depth <= 32 && !job.drift ? 4 : 1; }

/// The pairs of texels that a direct distance fetches.
std::int64_t distance_fetches(const NearestJob& job) { return job.depth / (job.metric == "COSINE" ? 2 : 4); }

/// The loop iterations that it takes, at most, with the bookkeeping around it.
std::int64_t distance_iterations(const NearestJob& job) { return distance_fetches(job) + job.depth / 32 + 24; }

/// The direct distances that one invocation has time for. No draw can end before its slowest invocation, and while that
/// waits for one fetch, the whole GPU could do some 16,000 multiply-adds.
std::int64_t serial_distances(const Target& target, const NearestJob& job) {
    const std::int64_t by_watchdog = std::max<std::int64_t>(target.limits.pass_work >> 14, 1 << 16);
    return std::max<std::int64_t>(std::min(target.limits.loop_iterations, by_watchdog) / distance_iterations(job), 2);
}

/// Whether a work group shares each direct search. It may have to do one for each of its 128 samples.
bool rechecks_together(const Target& target, const NearestJob& job) {
    return target.compute && serial_distances(target, job) >= tile_side + 8;
}

/// How a job's nodes are divided into the chunks and groups in which the screen finds candidates.
struct Candidates {
    const Target& target;
    const NearestJob& job;
    std::int64_t samples = job.samples->size / job.depth;
    std::int64_t padded = round_up(samples, 8);
    std::int64_t nodes = job.nodes->size / job.depth;
    std::int64_t chunk = job.drift ? job.grid_columns : chunk_nodes(target, job.depth);
    std::int64_t chunks = ceil_div(nodes, chunk);
    std::int64_t work = samples * nodes * job.depth;
};

LaunchBuilder search_kernel(std::string_view shader, std::int64_t size, const NearestJob& job, const Candidates& c) {
    LaunchBuilder kernel(shader, size);
    kernel.uniform("rows", c.samples).uniform("columns", c.nodes).uniform("depth", job.depth / 4);
    kernel.uniform("chunk_nodes", c.chunk).uniform("chunks", c.chunks).uniform("excludes", job.exclude != nullptr);
    kernel.define(std::string(job.pairing)).define(concat("GROUP ", group_size(job), 'u'));
    kernel.launch.work = c.work;
    return kernel;
}

} // namespace

Nodes screen(const Target& target, const NearestJob& job) {
    const Candidates c{target, job};
    LaunchBuilder kernel = target.compute ? search_kernel("nearest/screen.comp.glsl", c.chunks * c.padded, job, c)
                                          : search_kernel("nearest/screen.glsl", c.chunks * c.padded / 2, job, c);
    if (target.compute) {
        kernel.stored("left", job.screen_samples, Access::texels).stored("centre", job.centre, Access::texels);
        tune_blocked(target, kernel, job.depth);
        kernel.launch.groups = c.chunks * ceil_div(c.samples, tile_side);
    } else {
        const Shape shape{job.depth, c.padded};
        const NodePtr turned =
            view(target, job.screen_samples, {{{job.depth, 1}, {c.padded, job.depth}}, 0, {0, 0}, true}, shape);
        const NodePtr centre = view(target, job.centre, {{{job.depth, 1}, {c.padded, 0}}}, shape);
        kernel.stored("left", graph::call("subtract", "arithmetic", DType::float32, {turned, centre}), Access::texels);
        kernel.launch.width = target.width(shape.size());
        kernel.define(target.limits.registers < 256 ? "QUADS 1u" : "QUADS 4u");
    }
    kernel.stored("right", job.screen_nodes, Access::texels).stored("bias", job.bias, Access::texels);
    kernel.stored("exclude", job.exclude ? job.exclude : job.bias, Access::texels).uniform("padded_rows", c.padded);
    // This program is slow to compile, so where the test costs next to nothing, one serves with `exclude` and without.
    kernel.define("EXCLUDE", job.exclude || job.depth >= 256);
    for (int half = 0; half < (target.compute ? 1 : 2); ++half)
        kernel.launch.outputs.insert(kernel.launch.outputs.end(), {DType::float32, DType::float32, DType::int32});
    const Nodes scores = kernel.build();
    if (target.compute) return scores;
    return join_each(target, {{scores.begin(), scores.begin() + 3}, {scores.begin() + 3, scores.end()}}, c.chunks);
}

Nodes recheck(const Target& target, const NearestJob& job, const Nodes& scores) {
    const Candidates c{target, job};
    const bool together = rechecks_together(target, job);
    LaunchBuilder kernel = together ? search_kernel("nearest/recheck.comp.glsl", c.samples, job, c)
                                    : search_kernel("nearest/recheck.glsl", 4 * c.samples, job, c);
    kernel.stored("best", scores[0], Access::elements).stored("second", scores[1], Access::elements);
    kernel.stored("winner", scores[2], Access::elements).stored("reach", job.reach, Access::elements);
    kernel.stored("samples", job.samples, Access::texels).stored("nodes", job.nodes, Access::texels);
    // Any array stands in for one that a uniform turns off.
    kernel.stored("exclude", job.exclude ? job.exclude : job.reach, Access::elements);
    kernel.stored("drift", job.drift ? job.drift : job.reach, Access::elements).uniform("interpolated", !!job.drift);
    kernel.uniform("row_step", job.drift ? round_up(c.chunks, 4) : 1).uniform("chunk_step", job.drift ? 1 : c.padded);
    kernel.define(concat("METRIC_", job.metric)).outputs({DType::int32, DType::float32});
    const bool large = together && c.work >= target.limits.large_work;
    kernel.define(large ? "AT_ONCE 4u" : "AT_ONCE 1u");
    // If every sample has a missing value, all the pairs are compared the slow way.
    kernel.launch.work = c.samples * c.nodes * 64 * (distance_fetches(job) + 2);
    if (together) {
        const int parts = large && job.metric == "EUCLIDEAN" && job.depth >= 256 ? 8 : 1;
        kernel.define(concat("PARTS ", parts)).launch.groups = ceil_div(c.samples, tile_side / parts);
    }
    Nodes found = kernel.build();
    if (!together)
        for (NodePtr& each : found) each = view(target, each, {{{c.samples, 4}}}, {c.samples});
    return found;
}

std::int64_t most_features(const Target& target) {
    return std::min(target.page() / 8, target.limits.loop_iterations * 2 / 3) / 4 * 4;
}

std::int64_t most_nodes(const Target& target, const NearestJob& job) {
    if (job.depth > most_features(target)) return 0;
    // The group that leads the screen is measured once more than the others.
    const std::int64_t distances = serial_distances(target, job);
    const std::int64_t by_loops =
        rechecks_together(target, job) ? (distances - 8) / tile_side * tile_side : distances - group_size(job);
    return std::min(by_loops >= 16 ? by_loops / 16 * 16 : by_loops, target.page() / job.depth);
}

std::int64_t most_samples(const Target& target, std::int64_t depth, std::int64_t nodes) {
    return target.page() / std::max(depth, ceil_div(nodes, chunk_nodes(target, depth))) / 8 * 8;
}

} // namespace tx::plan
