#include <texelate/ops/matmul/passes.hpp>

#include <texelate/compile/views.hpp>

#include <algorithm>

namespace tx::plan {
namespace {

std::int64_t tile_count(const PairwiseJob& job, std::int64_t side) {
    return job.batches * ceil_div(job.rows, side) * ceil_div(job.columns, side);
}

/// Whether whole tiles would be mostly empty, or too few to fill a large GPU twice.
bool has_small_tiles(const Target& target, const PairwiseJob& job) {
    return std::min(job.rows, job.columns) <= tile_side / 2 ||
           tile_count(job, tile_side) < target.limits.large_work >> 24;
}

std::int64_t piece_depth(const Target& target, const PairwiseJob& job) {
    const std::int64_t tiles = tile_count(job, !target.compute                ? 16
                                               : has_small_tiles(target, job) ? tile_side / 2
                                                                              : tile_side);
    // A few tiles wait for memory, which more work groups hide.
    const std::int64_t groups = target.compute && tiles <= 16 ? 1024 : 256;
    const std::int64_t wanted = std::max<std::int64_t>(job.depth / std::max<std::int64_t>(groups / tiles, 1), 512);
    return round_up(std::min(wanted, target.limits.loop_iterations / 8), 16);
}

} // namespace

void tune_blocked(const Target& target, LaunchBuilder& kernel, std::int64_t depth) {
    // Unrolling gains a tenth, and loses the rest of the last slab.
    if (target.compute && kernel.launch.work >= target.limits.large_work && 10 * round_up(depth, 16) <= 11 * depth)
        kernel.define("UNROLLED").define("FILL", depth % 16 != 0);
}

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
    LaunchBuilder kernel(target.compute ? "matmul/matrix.comp.glsl" : "matmul/matrix.glsl", matrices * rows * width);
    kernel.stored("left", a, Access::texels).stored("right", b, Access::texels).define(std::string(job.pairing));
    kernel.uniform("rows", job.rows).uniform("columns", job.columns).uniform("depth", job.depth / 4);
    kernel.uniform("pieces", pieces).uniform("piece_depth", piece_depth(target, job) / 4);
    kernel.outputs(std::vector<DType>(target.compute ? 1 : 4, DType::float32));
    kernel.launch.work = job.batches * job.rows * job.columns * job.depth;
    kernel.launch.width = width / 4;
    if (target.compute) {
        const bool small = has_small_tiles(target, job), turned = job.turned[0] || job.turned[1];
        // Small tiles are quick to compile unrolled.
        if (!small) tune_blocked(target, kernel, job.depth);
        kernel.define("SMALL_TILES", small).define("UNROLLED", small);
        kernel.define("FILL", small || (turned && job.features % 4 != 0));
        kernel.define(job.turned[0] ? "LEFT_TURNED true" : "LEFT_TURNED false");
        kernel.define(job.turned[1] ? "RIGHT_TURNED true" : "RIGHT_TURNED false");
        kernel.uniform("features", job.features);
        kernel.launch.groups = pieces * tile_count(job, small ? tile_side / 2 : tile_side);
    }
    const NodePtr padded = join(target, kernel.build(), matrices * rows);
    return view(target, padded, {{{matrices, padded->size / matrices}, {job.rows, width}, {job.columns, 1}}},
                {job.batches, pieces, job.rows, job.columns});
}

} // namespace tx::plan
