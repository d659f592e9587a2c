#include <texelate/ops/nearest/minima.hpp>

#include <texelate/array/internal.hpp>
#include <texelate/ops/matmul/passes.hpp>

namespace tx::detail {

Array<float> block_minima(const Array<float>& samples, const Array<float>& nodes) {
    const std::int64_t rows = samples.shape()[0], columns = nodes.shape()[0], depth = nodes.shape()[1];
    const Shape shape{columns / minima_block, round_up(rows, plan::tile_side)};
    // A thread meets four neighbouring nodes in every 64, so each block's are dealt out like that.
    const Array<float> dealt = transpose(reshape(nodes, {-1, 16, 16, 4 * depth}), {0, 2, 1, 3});
    plan::LaunchBuilder kernel("nearest/minima.comp.glsl", shape.size());
    kernel.stored("left", samples.node(), plan::Access::texels).stored("right", dealt.node(), plan::Access::texels);
    kernel.define("SQUARED_DISTANCE").outputs({DType::float32});
    kernel.uniform("rows", rows).uniform("columns", columns).uniform("depth", depth / 4);
    kernel.launch.groups = columns / minima_chunk * shape[1] / plan::tile_side;
    kernel.launch.work = 2 * rows * columns * depth;
    plan::tune_blocked(target_of(samples), kernel, depth);
    return transpose(slice(Array<float>(beside(samples, kernel.build()[0], shape)), {{}, {0, rows}}));
}

} // namespace tx::detail
