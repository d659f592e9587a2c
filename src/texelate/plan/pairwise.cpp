#include <texelate/plan/pairwise.hpp>

#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>
#include <texelate/plan/kernel.hpp>
#include <texelate/plan/views.hpp>

#include <algorithm>

namespace tx::plan {
namespace {

/// The rows, and the columns, that a work group of shaders/pairwise/blocked.comp.glsl covers.
constexpr std::int64_t tile_side = 128;

std::int64_t piece_depth(const Target& target, const PairwiseJob& job) {
    const std::int64_t side = target.compute ? tile_side : 16;
    const std::int64_t tile_count = job.batches * ceil_div(job.rows, side) * ceil_div(job.columns, side);
    const std::int64_t wanted = std::max<std::int64_t>(job.depth / std::max<std::int64_t>(256 / tile_count, 1), 512);
    return round_up(std::min(wanted, target.limits.loop_iterations / 8), 16);
}

/// The screen reports on chunks of nodes, so that a close call costs a direct search of one chunk only.
std::int64_t chunk_nodes(const Target& target, std::int64_t depth) {
    return target.compute ? round_up(ceil_div(32768, depth), tile_side) : round_up(ceil_div(8192, depth), 16);
}

/// The loop iterations that a direct distance takes, at most, with the bookkeeping around it.
std::int64_t distance_iterations(const NearestJob& job) {
    return job.depth / (job.metric == "COSINE" ? 2 : 4) + job.depth / 64 + 24;
}

/// Whether a work group shares each direct search. It may have to do one for each of its 128 samples.
bool settles_together(const Target& target, const NearestJob& job) {
    return target.compute && (tile_side + 8) * distance_iterations(job) < target.limits.loop_iterations;
}

} // namespace

std::int64_t depth_pieces(const Target& target, const PairwiseJob& job) {
    return ceil_div(job.depth, piece_depth(target, job));
}

std::int64_t stored_size(const Target& target, const PairwiseJob& job) {
    return job.batches * depth_pieces(target, job) * round_up(job.rows, 4) * round_up(job.columns, 4);
}

NodePtr pairwise(const Target& target, const PairwiseJob& job, const NodePtr& a, const NodePtr& b) {
    const std::int64_t pieces = depth_pieces(target, job);
    const std::int64_t matrices = job.batches * pieces;
    const std::int64_t width = round_up(job.columns, 4);
    // A fragment makes a 4 x 4 block, and sends each of its rows to another render target.
    const std::int64_t rows = target.compute ? job.rows : ceil_div(job.rows, 4);
    Kernel kernel(target.compute ? "pairwise/matrix.comp.glsl" : "pairwise/matrix.glsl", matrices * rows * width);
    kernel.stored("left", a, Access::texels).stored("right", b, Access::texels).define(std::string(job.pairing));
    kernel.uniform("rows", job.rows).uniform("columns", job.columns).uniform("depth", job.depth / 4);
    kernel.uniform("pieces", pieces).uniform("piece_depth", piece_depth(target, job) / 4);
    kernel.outputs(std::vector<DType>(target.compute ? 1 : 4, DType::float32));
    kernel.launch.work = job.batches * job.rows * job.columns * job.depth;
    kernel.launch.width = width / 4;
    if (target.compute)
        kernel.launch.groups = matrices * ceil_div(job.rows, tile_side) * ceil_div(job.columns, tile_side);
    const NodePtr padded = join(target, kernel.build(), matrices * rows);
    return view(target, padded, {{{matrices, padded->size / matrices}, {job.rows, width}, {job.columns, 1}}},
                {job.batches, pieces, job.rows, job.columns});
}

std::int64_t most_nodes(const Target& target, const NearestJob& job) {
    if (const std::int64_t most = std::min(target.page() / 8, target.limits.loop_iterations * 2 / 3); job.depth > most)
        throw LimitError(concat("nearest: ", job.depth, " features are more than this device's limit of ", most));
    const std::int64_t distances = target.limits.loop_iterations / distance_iterations(job);
    const std::int64_t by_loops =
        settles_together(target, job) ? (distances - 8) / tile_side * tile_side : distances - 1;
    return std::min(by_loops >= 16 ? by_loops / 16 * 16 : by_loops, target.page() / job.depth);
}

std::int64_t most_samples(const Target& target, std::int64_t depth, std::int64_t nodes) {
    return target.page() / std::max(depth, ceil_div(nodes, chunk_nodes(target, depth))) / 8 * 8;
}

Nodes nearest(const Target& target, const NearestJob& job) {
    const std::int64_t samples = job.samples->size / job.depth;
    const std::int64_t padded = round_up(samples, 8);
    const std::int64_t nodes = job.nodes->size / job.depth;
    const std::int64_t chunk = chunk_nodes(target, job.depth);
    const std::int64_t chunks = ceil_div(nodes, chunk);
    auto kernel = [&](std::string_view shader, std::int64_t size) {
        Kernel common(shader, size);
        common.uniform("rows", samples).uniform("columns", nodes).uniform("depth", job.depth / 4);
        common.uniform("padded_rows", padded)
            .uniform("chunk_nodes", chunk)
            .uniform("chunks", chunks)
            .define(std::string(job.pairing));
        // With few features, keeping score costs as much as the products, so the screen only picks a group of four.
        common.define(job.depth <= 32 ? "GROUP 4u" : "GROUP 1u");

        if (job.exclude) common.define("EXCLUDE").stored("exclude", job.exclude, Access::both);
        common.launch.work = samples * nodes * job.depth;
        return common;
    };

    Kernel screen = target.compute ? kernel("pairwise/screen.comp.glsl", chunks * padded)
                                   : kernel("pairwise/screen.glsl", chunks * padded / 2);
    if (target.compute) {
        screen.stored("left", job.screen_samples, Access::texels).stored("centre", job.centre, Access::texels);
    } else {
        const Shape shape{job.depth, padded};
        const NodePtr turned =
            view(target, job.screen_samples, {{{job.depth, 1}, {padded, job.depth}}, 0, {0, 0}, true}, shape);
        const NodePtr centre = view(target, job.centre, {{{job.depth, 1}, {padded, 0}}}, shape);
        screen.stored("left", expr::call("subtract", "arithmetic", DType::float32, {turned, centre}), Access::texels);
        screen.launch.width = target.width(shape.size());
    }
    screen.stored("right", job.screen_nodes, Access::texels).stored("bias", job.bias, Access::texels);
    for (int half = 0; half < (target.compute ? 1 : 2); ++half)
        screen.launch.outputs.insert(screen.launch.outputs.end(), {DType::float32, DType::float32, DType::int32});
    if (target.compute) screen.launch.groups = chunks * ceil_div(samples, tile_side);
    Nodes scores = screen.build();
    if (!target.compute)
        scores = join_each(target, {{scores.begin(), scores.begin() + 3}, {scores.begin() + 3, scores.end()}}, chunks);

    const bool together = settles_together(target, job);
    Kernel settle =
        together ? kernel("pairwise/settle.comp.glsl", samples) : kernel("pairwise/settle.glsl", 4 * samples);
    settle.stored("left", job.screen_samples, Access::texels).stored("centre", job.centre, Access::texels);
    settle.stored("best", scores[0], Access::elements).stored("second", scores[1], Access::elements);
    settle.stored("winner", scores[2], Access::elements).stored("reach", job.reach, Access::elements);
    settle.stored("samples", job.samples, Access::texels).stored("nodes", job.nodes, Access::texels);
    settle.define(concat("METRIC_", job.metric)).outputs({DType::int32, DType::float32});
    settle.launch.work *= 16; // If every sample has a missing value, all the pairs are compared the slow way.
    if (together) settle.launch.groups = ceil_div(samples, tile_side);
    Nodes found = settle.build();
    if (!together)
        for (NodePtr& each : found) each = view(target, each, {{{samples, 4}}}, {samples});
    return found;
}

} // namespace tx::plan
