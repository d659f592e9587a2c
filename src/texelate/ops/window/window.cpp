#include <texelate/ops/window/window.hpp>

#include <texelate/array/internal.hpp>
#include <texelate/compile/builder.hpp>

#include <cctype>

namespace tx::window {

bool takes(const AnyArray& x, const Job& job) {
    const plan::Target& target = detail::target_of(x);
    const std::int64_t shared = (63 + job.lines) * (16 + (job.width + 2) / 4) + job.lines * ceil_div(job.width, 4) + 1;
    // A tile that is mostly empty would be slower than the general way.
    return target.compute && x.dtype() == DType::float32 && plan::is_large(target, 4 * x.size()) &&
           x.size() <= target.page() && 16 * shared <= target.limits.shared_bytes && x.shape()[1] >= 15 + job.lines &&
           x.shape()[2] >= 4 + job.width / 4 &&
           (job.kernel != "rank" || job.lines * job.width <= target.limits.loop_iterations >> 8);
}

AnyArray run(const AnyArray& x, const AnyArray& taps, const Job& job, std::int64_t strips) {
    const Shape shape{x.shape()[0], x.shape()[1] - job.lines + 1, strips, 4};
    const std::int64_t down = ceil_div(shape[1], 64), across = ceil_div(strips, 16);
    std::string name(job.kernel);
    for (char& letter : name) letter = static_cast<char>(std::toupper(letter));

    plan::LaunchBuilder kernel("window/tile.comp.glsl", shape.size());
    kernel.fused("x", x.node(), plan::Access::texels).outputs({DType::float32});
    if (job.kernel != "median") kernel.fused("taps", taps.node(), plan::Access::texels);
    kernel.define(name).define(concat("LINES ", job.lines)).define(concat("WIDTH ", job.width));
    kernel.uniform("rows", shape[1]).uniform("strips", strips).uniform("source_strips", x.shape()[2]);
    kernel.uniform("tiles_down", down).uniform("tiles_across", across);
    kernel.uniform("rank_word", job.rank).uniform("skips_word", job.skips_zeros);
    kernel.launch.groups = shape[0] * down * across;
    kernel.launch.width = strips;
    kernel.launch.work = shape.size() * job.lines * job.width * (job.kernel == "correlate" ? 2 : 64);
    return detail::beside(x, kernel.build()[0], shape);
}

} // namespace tx::window
