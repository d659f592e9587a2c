#include <texelate/ops/scan/internal.hpp>

#include <algorithm>
#include <bit>

namespace tx::detail {
namespace {

using namespace plan;

/// The power of two at or below a number, brought between two others.
std::int64_t power_between(std::int64_t number, std::int64_t least, std::int64_t most) {
    return static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(std::clamp(number, least, most))));
}

} // namespace

// 2^17 strips keep a large GPU busy and leave little to scan. The largest page has 2^19, which carries.comp.glsl can
// take.
Strips::Strips(const Target& target, std::int64_t size)
    : target_(target), size_(size), length_(power_between(size >> 17, 32, 512)),
      across_(std::max<std::int64_t>(4 * target.width(size) / length_, 4)) {}

bool Strips::suit(const Target& target, std::int64_t size, DType dtype) {
    return target.compute && !is_wide(dtype) && size >= target.limits.large_work >> 16 && size <= target.capacity / 32;
}

LaunchBuilder Strips::launch(std::string_view shader, std::int64_t output_size) const {
    constexpr std::int64_t group_rows = 8;
    LaunchBuilder kernel(shader, output_size);
    kernel.uniform("size", size_).uniform("strip_length", length_).uniform("strips_across", across_);
    kernel.launch.groups = across_ / 4 * ceil_div(count(), group_rows * across_);
    return kernel;
}

LaunchBuilder Strips::packing(std::string_view shader, int packed, int summaries) const {
    const std::int64_t padded = round_up(size_, 8 * row_texels());
    LaunchBuilder kernel = launch(shader, padded);
    kernel.uniform("pair_width", row_texels()).launch.sizes.assign(packed, padded);
    kernel.launch.sizes.resize(packed + summaries, count());
    return kernel;
}

Nodes Strips::scan(const Items& items, const Reducers& reducer) const {
    constexpr std::int64_t group_strips = 2048;
    const std::int64_t groups = ceil_div(count(), group_strips);
    Reducers parts{kernel::share(reducers::sum(DType::int32))};
    parts.insert(parts.end(), reducer.begin(), reducer.end());
    const auto pass = [&](std::int64_t output_size) {
        LaunchBuilder kernel("scan/carries.comp.glsl", output_size);
        kernel.define("TAILS", !reducer.empty()).states("items", items, Access::texels).reduce(parts, false);
        kernel.launch.groups = groups;
        return kernel;
    };
    const Items totals{pass(4 * groups).define("TOTALS").build()};
    return pass(count()).states("groups", totals, Access::elements).build();
}

LaunchBuilder Strips::join(const NodePtr& pieces, const NodePtr& running, std::int64_t entries) const {
    constexpr std::int64_t group_columns = 8;
    constexpr std::int64_t group_rows = 16;
    const std::int64_t width = target_.width(entries);
    const std::int64_t texels = ceil_div(entries, 4);
    const std::int64_t turns = power_between(std::min(texels >> 18, width / group_columns), 1, 8);
    LaunchBuilder kernel("scan/join.comp.glsl", entries);
    kernel.stored("pieces", pieces, Access::texels).stored("running", running, Access::elements).typed(pieces->dtype);
    kernel.uniform("strip_length", length_).uniform("pair_width", row_texels()).uniform("turns", turns);
    kernel.uniform("lists", count()).uniform("entries", entries);
    kernel.launch.groups = ceil_div(width, turns * group_columns) * ceil_div(texels, group_rows * width);
    return kernel;
}

} // namespace tx::detail
