#include <texelate/ops/nearest/members.hpp>

#include <texelate/ops/reduce/internal.hpp>

namespace tx::detail {

std::optional<Array<float>> member_sums(const Members& members) {
    // These fill the 32 KiB of shared memory that OpenGL promises.
    constexpr std::int64_t threads = 512, tile_texels = 3 * threads, tile_rows = 256, member_words = 896;
    const plan::Target& target = target_of(members.samples);
    const std::int64_t rows = members.samples.shape()[0], depth = members.samples.shape()[1] / 4, nodes = members.nodes;
    const std::int64_t width = depth + (members.gaps ? depth : 1), owned = ceil_div(nodes * width, threads);
    const std::int64_t words = std::min({tile_rows / 32, tile_texels / 32 / depth, member_words / nodes});
    // Every thread looks through every tile, so with more sums than this it gains little on a sort.
    if (!target.compute || words < 2 || owned > 2 || rows < std::max(target.limits.large_work >> 16, 32 * nodes))
        return std::nullopt;
    const std::int64_t tiles = ceil_div(rows, 32 * words), laps = (owned + 1) * (33 * words + 8);
    const std::int64_t groups = std::max(std::min<std::int64_t>(tiles, plan::resident_groups / 2),
                                         ceil_div(tiles, target.limits.loop_iterations / laps));
    const std::int64_t size = 4 * groups * nodes * width;
    if (std::max(size, members.samples.size()) > target.page()) return std::nullopt;

    const bool weighted = members.weights.has_value();
    plan::LaunchBuilder kernel("nearest/members.comp.glsl", size);
    kernel.stored("samples", members.samples.node(), plan::Access::texels);
    kernel.stored("winners", members.winners.node(), plan::Access::elements);
    kernel.stored("weights", (weighted ? members.weights : members.origin).node(), plan::Access::elements);
    kernel.stored("origin", members.origin.node(), plan::Access::texels).outputs({DType::float32});
    kernel.define(concat("TILE_TEXELS ", tile_texels, 'u')).define(concat("TILE_ROWS ", tile_rows, 'u'));
    kernel.define(concat("MEMBER_WORDS ", member_words, 'u')).define(concat("OWNED ", owned, 'u'));
    kernel.define("GAPS", members.gaps).uniform("rows", rows).uniform("columns", nodes).uniform("depth", depth);
    kernel.axis("width", width).uniform("origin_step", members.origin.size() > 4 * depth ? depth : 0);
    kernel.uniform("weighted", weighted).uniform("words", words).uniform("tiles", tiles).uniform("groups", groups);
    kernel.launch.groups = groups;
    kernel.launch.work = 64 * rows * 4 * width;
    return sum(Array<float>(beside(members.samples, kernel.build()[0], {groups, nodes, 4 * width})), {.axis = 0});
}

} // namespace tx::detail
