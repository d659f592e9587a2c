#include <texelate/ops/fourier/fourier.hpp>

#include <texelate/array/internal.hpp>
#include <texelate/compile/builder.hpp>

#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

namespace tx::fourier {
namespace {

std::int64_t knob(const char* name, std::int64_t usual) {
    const char* text = std::getenv(name);
    return text != nullptr ? std::atoi(text) : usual;
} // KNOB

/// The complex values that a work group holds.
std::int64_t capacity(const plan::Target& target) {
    return knob("K_CAP", target.limits.shared_bytes >= 36 << 10 ? 4096 : 2048);
}

/// How a work group takes a pass of some radix.
struct Layout {
    /// The two factors of each step.
    std::vector<std::array<std::int64_t, 2>> steps;
    /// It is 0 if no number of columns fills whole texels.
    std::int64_t columns;
    std::int64_t threads;
};

Layout layout_of(const plan::Target& target, std::int64_t radix, bool whole_lines) {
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
    const std::int64_t multiple = whole_lines ? 4 / std::gcd(radix, 4) : 4;
    const std::int64_t held = std::min(
        {capacity(target), 1024 * least, whole_lines ? std::max(knob("K_LINES", 2048), multiple * radix) : INT64_MAX});
    layout.columns = held / radix / multiple * multiple;
    layout.threads = round_up(layout.columns * radix / least, 32);
    return layout;
}

} // namespace

std::int64_t best_radix(const AnyArray& x, std::int64_t done) {
    const plan::Target& target = detail::target_of(x);
    const std::int64_t length = x.shape()[1], run = done * x.shape()[2];
    if (!target.compute || x.dtype() != DType::complex64 || 16 * x.size() < target.limits.large_work >> 12) return 0;
    // A group writes whole texels, either down its columns or across them.
    if (run > 1 && run % 4 != 0) return 0;
    std::int64_t smooth = 1;
    for (const std::int64_t prime : {2, 3, 5})
        while (length / done % (smooth * prime) == 0) smooth *= prime;
    if (smooth < 6) return 0;
    if (run == 1 && smooth == length && length <= capacity(target) && layout_of(target, length, true).columns > 0)
        return length;
    // Otherwise a group needs several columns, and the passes that are left get about equal radices.
    const std::int64_t most = capacity(target) / knob("K_COLS", 8);
    int passes = 1;
    while (std::pow(most, passes) < static_cast<double>(smooth)) ++passes;
    std::int64_t best = 0;
    for (std::int64_t radix = 6; radix <= most && std::pow(best, passes) < static_cast<double>(smooth); ++radix)
        if (smooth % radix == 0 && (run > 1 || smooth % 4 != 0 || radix % 4 == 0)) best = radix;
    return best;
}

AnyArray run(const AnyArray& x, const Pass& pass) {
    const plan::Target& target = detail::target_of(x);
    const std::int64_t beside = x.shape()[2], source_run = x.shape()[1] / pass.radix * beside;
    const std::int64_t columns = x.size() / pass.radix;
    const Layout layout = layout_of(target, pass.radix, source_run == 1);
    const auto bits = [](double number) { return std::bit_cast<std::uint32_t>(static_cast<float>(number)); };

    plan::LaunchBuilder kernel("fourier/pass.comp.glsl", x.size());
    const bool by_texels = source_run == 1 || source_run % 4 == 0;
    kernel.fused("x", x.node(), by_texels ? plan::Access::texels : plan::Access::elements).outputs({x.dtype()});
    kernel.define(concat("RADIX ", pass.radix, 'u')).define(concat("COLUMNS ", layout.columns, 'u'));
    kernel.define(concat("THREADS ", layout.threads)).define("WRITES_DOWN", pass.done * beside == 1);
    kernel.define(source_run == 1 ? "READS_DOWN" : "READS_ACROSS", by_texels);
    for (std::int64_t number = 0, span = 1; const auto& [a, b] : layout.steps) {
        kernel.define(concat("STEP", number++, " uvec3(", span, ", ", a, ", ", b, ')'));
        span *= a * b;
    }
    kernel.axis("source_run", source_run).axis("target_run", pass.done * beside).axis("beside", beside);
    kernel.uniform("columns", columns).uniform("frequencies", pass.done).uniform("backward", pass.backward);
    kernel.uniform("scale_bits", bits(pass.scale));
    kernel.uniform("unit_bits", bits(std::numbers::pi / 2 / static_cast<double>(pass.done)));

    const std::int64_t groups = ceil_div(columns, layout.columns), row = 4 * target.width(x.size());
    const auto in_row = static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(row / layout.columns)));
    kernel.uniform("groups_in_row", in_row)
        .uniform("banded_groups", source_run > row && knob("K_BAND", 1) ? groups & -(8 * in_row) : 0);
    kernel.launch.groups = groups;
    kernel.launch.work = 200 * x.size();
    return detail::beside(x, kernel.build()[0], x.shape());
}

} // namespace tx::fourier
