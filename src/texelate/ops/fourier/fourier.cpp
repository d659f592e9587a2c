#include <texelate/ops/fourier/fourier.hpp>

#include <texelate/array/internal.hpp>
#include <texelate/compile/builder.hpp>

#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

namespace tx::fourier {
namespace {

/// The complex values that a work group can hold.
std::int64_t capacity(const plan::Target& target) { return target.limits.shared_bytes >= 44 << 10 ? 4096 : 2048; }

bool is_power_of_two(std::int64_t n) { return std::has_single_bit(static_cast<std::uint64_t>(n)); }

/// How a work group takes a pass of some radix.
struct Layout {
    /// The two factors of each step.
    std::vector<std::array<std::int64_t, 2>> steps;
    /// It is 0 if no number of columns fills whole texels.
    std::int64_t columns;
    std::int64_t threads;
};

Layout layout_of(const AnyArray& x, std::int64_t radix, bool whole_lines) {
    const plan::Target& target = detail::target_of(x);
    std::vector<std::int64_t> factors;
    for (std::int64_t rest = radix; const std::int64_t factor : {4, 5, 3, 2})
        for (; rest % factor == 0; rest /= factor) factors.push_back(factor);
    if (factors.size() % 2 != 0) {
        factors.push_back(factors[0] == 4 ? 2 : 1);
        factors[0] /= factors.back();
    }
    // The greatest factor meets the least, so that the steps keep about as many threads busy.
    std::ranges::sort(factors, std::greater{});
    Layout layout{};
    std::int64_t least = radix;
    for (std::size_t i = 0; i < factors.size() / 2; ++i) {
        layout.steps.push_back({factors[i], factors[factors.size() - 1 - i]});
        least = std::min(least, layout.steps[i][0] * layout.steps[i][1]);
    }
    // Small tiles keep more groups on a core. But a tile needs 16 columns to read well across them, and one of whole
    // lines should fill two rows of the narrowest texture.
    const std::int64_t multiple = whole_lines ? 4 / std::gcd(radix, 4) : 4;
    const std::int64_t wanted =
        whole_lines ? std::max(multiple * radix, 2 * x.size() / target.limits.texture_side) : 16 * radix;
    const std::int64_t held = std::min({std::max<std::int64_t>(wanted, 1024), capacity(target), 1024 * least});
    layout.columns = held / radix / multiple * multiple;
    if (!whole_lines || is_power_of_two(radix))
        layout.columns = std::bit_floor(static_cast<std::uint64_t>(layout.columns));
    layout.threads = round_up(layout.columns * radix / least, 32);
    return layout;
}

/// The width that x's texture has or was asked to have, or 0.
std::int64_t wanted_width(const AnyArray& x) {
    std::int64_t wanted = 0;
    x.engine()->inspect([&] {
        const graph::Node* node = x.node().get();
        while (node->pages.empty() && (node->as<graph::Alias>() || node->as<graph::Output>()))
            node = node->inputs[0].get();
        const auto* launch = node->as<graph::LaunchPtr>();
        wanted = !node->pages.empty() ? node->pages[0]->width : launch != nullptr ? (*launch)->width : 0;
    });
    return wanted;
}

/// The radix to take next, or 0 if there is none.
std::int64_t best_radix(const AnyArray& x, std::int64_t done) {
    const plan::Target& target = detail::target_of(x);
    const std::int64_t length = x.shape()[1], run = done * x.shape()[2];
    // A group writes whole texels, either down its columns or across them.
    if (run > 1 && run % 4 != 0) return 0;
    std::int64_t smooth = 1;
    for (const std::int64_t prime : {2, 3, 5})
        while (length / done % (smooth * prime) == 0) smooth *= prime;
    if (smooth < 6) return 0;
    if (run == 1 && smooth == length && length <= capacity(target) && layout_of(x, length, true).columns > 0)
        return length;
    // Otherwise a group needs several columns, and the passes that are left get about equal radices.
    const std::int64_t most = capacity(target) / 8;
    int passes = 1;
    while (std::pow(most, passes) < static_cast<double>(smooth)) ++passes;
    const double wanted = std::pow(smooth, 1.0 / passes) - 1e-6;
    std::int64_t best = 0;
    for (std::int64_t radix = 6; radix <= most && static_cast<double>(best) < wanted; ++radix)
        if (smooth % radix == 0 && (run > 1 || smooth % 4 != 0 || radix % 4 == 0)) best = radix;
    return best;
}

graph::LaunchPtr launch_for(const AnyArray& x, const Pass& pass, std::int64_t width) {
    const std::int64_t beside = x.shape()[2], source_run = x.shape()[1] / pass.radix * beside;
    const bool whole_lines = source_run == 1, by_texels = whole_lines || source_run % 4 == 0;
    const Layout layout = layout_of(x, pass.radix, whole_lines);
    const std::int64_t columns = x.size() / pass.radix, tiles = ceil_div(columns, layout.columns);
    const auto bits = [](double number) { return std::bit_cast<std::uint32_t>(static_cast<float>(number)); };

    plan::LaunchBuilder kernel("fourier/pass.comp.glsl", x.size());
    kernel.fused("x", x.node(), by_texels ? plan::Access::texels : plan::Access::elements).outputs({x.dtype()});
    kernel.define(concat("RADIX ", pass.radix, 'u')).define(concat("COLUMNS ", layout.columns, 'u'));
    kernel.define(concat("THREADS ", layout.threads)).define("WRITES_DOWN", pass.done * beside == 1);
    kernel.define(whole_lines ? "READS_DOWN" : "READS_ACROSS", by_texels);
    for (std::int64_t number = 0, span = 1; const auto& [a, b] : layout.steps) {
        kernel.define(concat("STEP", number++, " uvec3(", span, ", ", a, ", ", b, ')'));
        span *= a * b;
    }
    if (const std::int64_t first = layout.steps[0][0] * layout.steps[0][1]; whole_lines && !is_power_of_two(pass.radix))
        kernel.define(concat("RUN ", (first % 2 == 0 ? first : pass.radix) * layout.columns, 'u'));
    kernel.axis("source_run", source_run).axis("target_run", pass.done * beside).axis("beside", beside);
    kernel.uniform("columns", columns).uniform("frequencies", pass.done).uniform("backward", pass.backward);
    kernel.uniform("scale_bits", bits(pass.scale));
    kernel.uniform("unit_bits", bits(std::numbers::pi / 2 / static_cast<double>(pass.done)));

    // Reading across needs one width on both sides. A tile of whole lines is written as two rows.
    kernel.launch.width = whole_lines ? ceil_div(pass.radix * layout.columns, 8)
                                      : detail::target_of(x).new_page(x.dtype(), x.size(), width)->width;
    const std::int64_t pitch = 4 * kernel.launch.width;
    const bool banded = source_run > pitch && pitch >= layout.columns && layout.columns >= 8;
    kernel.define(banded ? "STACKED 2u" : "STACKED 1u").uniform("pitch", pitch);
    kernel.uniform("banded_tiles", banded ? columns / (8 * pitch) * (8 * pitch / layout.columns) : 0);

    // A group that takes several tiles hides its fetches, but there must be enough groups to fill a large GPU.
    // Other radices than powers of two lose by it, and so do other counts of tiles, which straddle the bands.
    const std::int64_t fill = detail::target_of(x).limits.large_work >> 12;
    const auto each = static_cast<std::int64_t>(std::bit_floor(std::clamp<std::uint64_t>(
        x.size() / std::max<std::int64_t>(whole_lines ? 2 * fill : fill, 1), 1, whole_lines ? 4 : 16)));
    const bool several = each > 1 && is_power_of_two(pass.radix);
    kernel.define("SEVERAL", several).uniform("tiles", tiles).uniform("tiles_each", each);
    kernel.launch.groups = several ? ceil_div(tiles, each) : tiles;
    kernel.launch.work = 200 * x.size();
    return kernel::share(std::move(kernel.launch));
}

} // namespace

std::optional<AnyArray> tuned_pass(const AnyArray& x, Pass& pass) {
    const plan::Target& target = detail::target_of(x);
    if (!target.compute || x.dtype() != DType::complex64 || !plan::is_large(target, 16 * x.size())) return {};
    const std::int64_t width = wanted_width(x);
    const auto [radix, launch] = plan::remembered<7>(
        target,
        {x.shape()[0], x.shape()[1], x.shape()[2], pass.done, pass.backward, std::bit_cast<std::int64_t>(pass.scale),
         width},
        [&] {
            pass.radix = best_radix(x, pass.done);
            return std::pair(pass.radix, pass.radix == 0 ? graph::LaunchPtr() : launch_for(x, pass, width));
        });
    if (pass.radix = radix; radix == 0) return {};
    return detail::beside(x, graph::make(launch, x.dtype(), x.shape(), {x.node()}));
}

} // namespace tx::fourier
