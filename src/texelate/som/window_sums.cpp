#include <texelate/som/detail/window_sums.hpp>

#include <texelate/array/manipulation.hpp>
#include <texelate/ops/reduce/reductions.hpp>
#include <texelate/ops/scan/scan.hpp>

#include <cmath>
#include <numbers>

namespace tx::som::detail {

std::int64_t kernel_room(const Context& gpu) { return std::min<std::int64_t>(1 << 24, gpu.limits().memory_bytes / 64); }

float Side::weight(std::int64_t offset) const {
    if (offset > ahead(places) || -offset > back(places)) return 0;
    return static_cast<float>(std::exp(-falloff * static_cast<double>(offset * offset)));
}

WindowSums::WindowSums(Array<float> values, const Side& side, std::int64_t most, Pacer& pacer)
    : values_(std::move(values)), side_(side), most_(side.ahead(most)), pacer_(pacer), sums_(values_) {}

Array<float> WindowSums::at_places(const Array<float>& x, const Array<std::int32_t>& places) const {
    // A line is a ring in which nothing counts beyond the ends, so both use the same shader.
    const Array<bool> inside =
        (places >= (side_.wraps ? INT32_MIN : 0)) && (places < (side_.wraps ? INT32_MAX : side_.places));
    return where(x.rank() == 3 ? expand_dims(inside, 1) : inside, take(x, places, {1, Bounds::wrap}), 0.0f).evaluate();
}

Array<float> WindowSums::within(std::int64_t reach) {
    reach = side_.ahead(reach);
    if (reach - reach_ > 48) {
        sums_ = by_blocks(reach);
        reach_ = reach;
    }
    // A window that is a little wider than the last takes in two more places at each end in a pass.
    for (; reach_ < reach; reach_ = std::min(reach_ + 2, reach)) {
        if (!extended_.has_value())
            extended_ = at_places(values_, arange(values_.context(), -most_, side_.places + most_));
        const auto ends = [&](std::int64_t steps) {
            const auto from = [&](std::int64_t offset) {
                return slice(extended_, {{}, {most_ + offset, most_ + offset + side_.places}}) * side_.weight(offset);
            };
            return from(-steps) + from(steps);
        };
        pacer_.before_pass(sums_.size());
        sums_ = (sums_ + (reach_ + 1 < reach ? ends(reach_ + 1) + ends(reach_ + 2) : ends(reach))).evaluate();
    }
    return sums_;
}

// Two ideas make the cost the same for any reach.
// A gaussian of i - j is the integral over m of the product of two narrower ones, of i - m and j - m. With knots m half
// a sigma apart, the plain sum gives that integral to 1e-8 of itself, far out in the tails too.
// Where the window has sharp ends, the places are cut into blocks as long as it is. A window is then the end of one
// block and the start of the next, and both are running sums.
Array<float> WindowSums::by_blocks(std::int64_t reach) const {
    const Context gpu = values_.context();
    const std::int64_t back = side_.back(reach);
    const std::int64_t span = back + reach;
    const std::int64_t block = std::min(span, side_.places);
    const std::int64_t blocks = ceil_div(side_.places, block);
    const Array<float> lines = reshape(transpose(values_, {0, 2, 1}), {-1, side_.places});
    // Each row holds all that the windows of one block cover.
    const Array<std::int32_t> offsets = arange(gpu, -back, block + reach);
    const Array<float> sources =
        reshape(at_places(lines, expand_dims(arange(gpu, blocks) * block, 1) + offsets), {-1, span + block});

    const bool level = side_.falloff * static_cast<double>(span * span) < 1e-8;
    const double spacing = level ? 0 : std::sqrt(0.125 / side_.falloff);
    const double first_knot = -0.5 * static_cast<double>(back) - 6 * spacing;
    const std::int64_t covered = block + span / 2;
    const std::int64_t knots = level ? 1 : std::llround(static_cast<double>(covered) / spacing) + 14;
    const bool sharp = side_.weight(side_.wraps ? reach : reach + 1) > 1e-37f;

    const std::int64_t knot_size = sharp ? sources.size() : span + block + sources.shape()[0];
    const std::int64_t step = std::max<std::int64_t>(kernel_room(gpu) / 4 / knot_size, 1);
    Array<float> sums = zeros(gpu, {sources.shape()[0], block});
    for (std::int64_t first = 0; first < knots; first += step) {
        const std::int64_t count = std::min(step, knots - first);
        pacer_.before_pass(4 * count * knot_size);
        const Array<float> centres = expand_dims(arange<float>(gpu, first, first + count) * spacing + first_knot, 1);
        const Array<float> curves =
            exp(square(offsets.astype<float>() - centres) * (level ? 0 : -2 * side_.falloff)).evaluate();
        const Array<float> own = slice(curves, {{}, {back, back + block}});
        if (sharp) {
            const Array<float> terms = expand_dims(sources, 1) * curves;
            const Array<float> ends = cumsum(slice(terms, {{}, {}, {.start = span - 1, .step = -1}}), 2).evaluate();
            const Array<float> starts = cumsum(slice(terms, {{}, {}, {.start = span}}), 2).evaluate();
            const Array<float> windows = slice(slice(ends, {{}, {}, {.step = -1}}), {{}, {}, {0, block}}) + starts;
            sums = (sums + sum(windows * own, {.axis = 1})).evaluate();
        } else {
            sums = (sums + pairwise(pairwise(sources, curves), transpose(own))).evaluate();
        }
    }
    const Array<float> whole = reshape(sums, {values_.shape()[0], values_.shape()[2], blocks * block});
    const double unit = level ? 1 : 1 / std::sqrt(2 * std::numbers::pi);
    return (transpose(slice(whole, {{}, {}, {0, side_.places}}), {0, 2, 1}) * unit).evaluate();
}

} // namespace tx::som::detail
