// The passes of Jacobi's method by blocks, which shaders/factor/tournament.glsl describes.
#include <texelate/ops/factor/factor.hpp>

#include <texelate/array/internal.hpp>
#include <texelate/compile/builder.hpp>

#include <bit>

namespace tx::factor {

AnyArray sweep(const AnyArray& a, bool both_sides, float least_scale, const Poll& poll) {
    const std::int64_t side = a.shape()[1], pairs = a.shape()[0] * side / 32;
    AnyArray rows = a;
    for (std::int64_t turn = 0; turn < side / 16 - 1; ++turn) {
        const auto launch = [&](std::string_view shader, std::int64_t groups) {
            plan::LaunchBuilder kernel(shader, 32 * 32 * groups);
            kernel.stored("rows", rows.node(), plan::Access::texels).outputs({DType::float32});
            kernel.uniform("side", side).uniform("row_texels", a.shape()[2] / 4).uniform("turn", turn);
            kernel.launch.groups = groups;
            kernel.launch.work = 64 * a.size();
            return kernel;
        };
        plan::LaunchBuilder rotations = launch("factor/rotations.comp.glsl", pairs);
        rotations.define("ROWS", !both_sides).uniform("least_scale_bits", std::bit_cast<std::uint32_t>(least_scale));
        plan::LaunchBuilder turning = launch("factor/turn.comp.glsl", pairs * a.shape()[2] / 32);
        turning.stored("changes", rotations.build()[0], plan::Access::texels);
        rows = detail::beside(a, turning.uniform("paired", both_sides ? side / 32 : 0).build()[0], a.shape());
        if (turn % 8 != 0) continue;
        dynamic::evaluate({rows});
        poll(rows);
    }
    return rows;
}

} // namespace tx::factor
