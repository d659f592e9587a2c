#include <texelate/runtime/self_test.hpp>

#include <texelate/compile/builder.hpp>
#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>
#include <texelate/runtime/engine.hpp>
#include <texelate/runtime/executor.hpp>
#include <texelate/runtime/transfers.hpp>

#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

namespace tx::runtime {
namespace {

constexpr float endless = std::numeric_limits<float>::infinity();
constexpr float undefined = std::numeric_limits<float>::quiet_NaN();
/// Two terms and two factors whose sum and product are both rounded; then the special values.
constexpr std::array<float, 8> test_floats{1, 0x3p-25f, 1 + 0x1p-23f, 1 + 0x3p-23f, undefined, endless, 0, endless};
/// The first two are beyond what a float holds exactly.
constexpr std::array<std::uint32_t, 4> test_integers{0x01000001, 0xfffffffd, 7, 0x9e3779b9};

/// The outputs of shaders/engine/self_test.glsl.
struct Answers {
    std::array<float, 4> rounded;
    std::array<float, 4> special;
    std::array<std::uint32_t, 4> integers;
};

/// It has parts of its own, so that it leaves no trace in the context's counters, pool or programs.
Answers ask(gl::Platform& platform, const plan::Target& target, std::uint32_t laps) {
    Counters counters;
    gl::Framebuffer framebuffer(platform.api());
    TexturePool pool(platform.api(), framebuffer, target.limits, counters, false);
    Executor executor(platform.api(), framebuffer, pool, target.limits, counters);
    Transfers transfers(platform, framebuffer, pool, false);
    auto upload = [&](DType dtype, const auto& values) {
        graph::NodePtr node = graph::make(graph::Upload{}, dtype, {values.size()});
        transfers.upload(*node->pages.emplace_back(target.new_page(dtype, node->size)),
                         reinterpret_cast<const std::byte*>(values.data()));
        return node;
    };
    plan::LaunchBuilder kernel("engine/self_test.glsl", 4);
    kernel.stored("floats", upload(DType::float32, test_floats), plan::Access::texels);
    kernel.stored("integers", upload(DType::uint32, test_integers), plan::Access::texels);
    kernel.uniform("laps", laps).outputs({DType::float32, DType::float32, DType::uint32});
    plan::Plan plan = plan::schedule(target, kernel.build());
    executor.submit(std::move(plan.steps[0].passes[0]));
    Answers answers{};
    transfers.download(*plan.results[0][0], reinterpret_cast<std::byte*>(answers.rounded.data()));
    transfers.download(*plan.results[1][0], reinterpret_cast<std::byte*>(answers.special.data()));
    transfers.download(*plan.results[2][0], reinterpret_cast<std::byte*>(answers.integers.data()));
    return answers;
}

/// What is wrong with the answers, or null.
const char* driver_fault(const Answers& found, std::uint32_t laps) {
    if (found.rounded[0] != 1 + 0x1p-23f || found.rounded[2] != 1 + 0x4p-23f)
        return "does not add and multiply float32 values correctly";
    if (found.rounded[1] != -0x1p-25f || found.rounded[3] != 0x3p-46f) return "does not honour GLSL's `precise`";
    const auto& special = found.special;
    if (!std::isnan(special[0]) || !std::isnan(special[1]) || !std::isnan(special[2]) || special[3] != endless)
        return "loses NaN or infinity";
    const auto [a, b, divisor, seed] = test_integers;
    if (found.integers[0] != a * b || found.integers[1] != b / divisor || found.integers[2] != a + b)
        return "does not compute exactly with 32-bit integers";
    std::uint32_t hash = seed;
    for (std::uint32_t lap = 0; lap < laps; ++lap) hash = std::rotl(hash, 1) ^ lap;
    return found.integers[3] != hash ? "cuts long loops short" : nullptr;
}

} // namespace

void self_test(gl::Platform& platform, const plan::Target& target, const DeviceInfo& device) {
    // Just past the one cap on loops that is known, if the planner would go so far.
    const auto laps = static_cast<std::uint32_t>(std::min<std::int64_t>(target.limits.loop_iterations, 66'000));
    if (const char* fault = driver_fault(ask(platform, {Limits{}, target.compute}, laps), laps))
        throw ContextError(concat("the driver of ", device.renderer, ' ', fault,
                                  ", so results would be wrong; `texelate check` tells more, and "
                                  "TEXELATE_SELF_TEST=0 goes on regardless"));
}

std::string test_float64(Engine& engine) {
    constexpr std::array<double, 8> given{1, 0x3p-54, 1 + 0x1p-52, 1 + 0x3p-52, undefined, endless, 3, 0};
    plan::LaunchBuilder kernel("engine/float64_test.glsl", 4);
    kernel.stored("doubles", engine.upload(DType::float64, given.data(), {given.size()}, {}), plan::Access::texels);
    const plan::Nodes answers = kernel.outputs({DType::float64, DType::float64}).build();
    std::array<double, 4> rounded{}, other{};
    try {
        engine.download(answers[0], rounded.data());
        engine.download(answers[1], other.data());
    } catch (const CompileError&) {
        return "cannot compile a shader with doubles";
    }
    if (rounded[0] != 1 + 0x1p-52 || rounded[2] != 1 + 0x4p-52) return "does not add and multiply doubles correctly";
    if (rounded[1] != -0x1p-54 || rounded[3] != 0x3p-104) return "does not honour GLSL's `precise` for doubles";
    if (!(std::abs(other[0] - 1.0 / 3) <= 0x1p-52 && std::abs(other[1] - std::numbers::sqrt3) <= 0x1p-50))
        return "does not divide doubles or take their roots correctly";
    return std::isnan(other[2]) && std::isnan(other[3]) ? "" : "loses NaN or infinity in doubles";
}

} // namespace tx::runtime
