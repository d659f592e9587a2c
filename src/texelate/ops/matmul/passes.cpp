#include <texelate/ops/matmul/passes.hpp>

#include <texelate/compile/views.hpp>

#include <algorithm>

namespace tx::plan {
namespace {

std::int64_t tile_count(const PairwiseJob& job, std::int64_t side) {
    return job.batches * ceil_div(job.rows, side) * ceil_div(job.columns, side);
}

constexpr std::int64_t shortest_piece = 512;

/// The side of the tiles that the job is counted in.
std::int64_t side_of(const Target& target, const PairwiseJob& job) {
    if (!target.compute) return 16;
    // The largest gain a tenth, if they are mostly full and fill a large GPU twice. But they take two slabs at a time,
    // and their program is slow to compile.
    const std::int64_t large = target.limits.large_work;
    if (std::min(job.rows, job.columns) > tile_side / 2 && job.depth() >= 256 &&
        tile_count(job, tile_side) >= large >> 24 && job.batches * job.rows * job.columns * job.depth() >= 4 * large)
        return tile_side;
    // The smallest are for a job that would leave most of its cores idle.
    return tile_count(job, 64) * ceil_div(job.depth(), shortest_piece) < large >> 26 ? 32 : 64;
}

std::int64_t piece_depth(const Target& target, const PairwiseJob& job) {
    const std::int64_t tiles = tile_count(job, side_of(target, job));
    // A few tiles wait for memory, which more work groups hide.
    const std::int64_t groups = target.compute && tiles <= 16 ? resident_groups : 256;
    const std::int64_t wanted =
        std::max(ceil_div(job.depth(), std::max<std::int64_t>(groups / tiles, 1)), shortest_piece);
    return round_up(std::min(wanted, target.limits.loop_iterations / 8), 32);
}

graph::LaunchPtr new_launch(const Target& target, const PairwiseJob& job) {
    constexpr std::string_view pairings[] = {"DOT", "SQUARED_DISTANCE", "MANHATTAN", "CHEBYSHEV"};
    const std::int64_t pieces = depth_pieces(target, job), side = side_of(target, job);
    const char* const tuned = side < tile_side ? "matmul/matrix.comp.glsl" : "matmul/large.comp.glsl";
    LaunchBuilder kernel(target.compute ? tuned : "matmul/matrix.glsl", 0);
    kernel.stored("left", {}, Access::texels).stored("right", {}, Access::texels);
    kernel.define(std::string(pairings[static_cast<int>(job.pairing)]));
    kernel.uniform("rows", job.rows).uniform("columns", job.columns).uniform("depth", job.depth() / 4);
    kernel.outputs(std::vector<DType>(target.compute ? 1 : 4, DType::float32));
    kernel.launch.work = job.batches * job.rows * job.columns * job.depth();
    kernel.launch.width = ceil_div(job.columns, 4);
    if (!target.compute) {
        kernel.uniform("pieces", pieces).uniform("piece_depth", piece_depth(target, job) / 4);
        return kernel::share(std::move(kernel.launch));
    }
    kernel.define("SMALLEST", side == 32).define("FILL", side == tile_side && job.features % (32 * pieces) != 0);
    kernel.axis("tiles_across", ceil_div(job.columns, side)).axis("tiles_down", ceil_div(job.rows, side));
    kernel.axis("pieces_deep", pieces).uniform("features", job.features);
    kernel.define(job.turned[0] ? "LEFT_TURNED true" : "LEFT_TURNED false");
    kernel.define(job.turned[1] ? "RIGHT_TURNED true" : "RIGHT_TURNED false");
    kernel.launch.groups = pieces * tile_count(job, side);
    kernel.uniform("all_groups", kernel.launch.groups).launch.posts = kernel::Posts::end;
    return kernel::share(std::move(kernel.launch));
}

} // namespace

void tune_blocked(const Target& target, LaunchBuilder& kernel, std::int64_t depth) {
    // Unrolling gains a tenth, and loses the rest of the last slab.
    if (target.compute && kernel.launch.work >= target.limits.large_work && 10 * round_up(depth, 16) <= 11 * depth)
        kernel.define("UNROLLED").define("FILL", depth % 16 != 0);
}

std::int64_t depth_pieces(const Target& target, const PairwiseJob& job) {
    return ceil_div(job.depth(), piece_depth(target, job));
}

std::int64_t stored_size(const Target& target, const PairwiseJob& job) {
    return job.batches * depth_pieces(target, job) * round_up(job.rows, 4) * round_up(job.columns, 4);
}

graph::LaunchPtr pairwise_launch(const Target& target, const PairwiseJob& job) {
    return remembered<7>(
        target,
        {job.batches, job.rows, job.columns, job.features, static_cast<int>(job.pairing), job.turned[0], job.turned[1]},
        [&] { return new_launch(target, job); });
}

NodePtr pairwise(const Target& target, const PairwiseJob& job, const NodePtr& a, const NodePtr& b) {
    const std::int64_t pieces = depth_pieces(target, job), matrices = job.batches * pieces;
    const std::int64_t width = round_up(job.columns, 4);
    // A fragment makes a 4 x 4 block, and sends each of its rows to another render target.
    const std::int64_t rows = target.compute ? job.rows : ceil_div(job.rows, 4);
    const graph::LaunchPtr launch = pairwise_launch(target, job);
    const NodePtr maker = graph::make(launch, DType::float32, {matrices * rows * width}, {a, b});
    const NodePtr padded = join(target, graph::outputs(maker, launch->outputs), matrices * rows);
    return view(target, padded, {{{matrices, padded->size / matrices}, {job.rows, width}, {job.columns, 1}}},
                {job.batches, pieces, job.rows, job.columns});
}

} // namespace tx::plan
