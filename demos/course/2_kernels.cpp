// Lesson 2: a kernel is a function of its indices, and the engine writes lesson 1's OpenGL round it.
#include "course/lesson.hpp"

#include <texelate/texelate.hpp>

int main(int argc, char** argv) {
    const tx::Context gpu = tx::Context::headless({.backend = tx::Backend::fragment});

    // A kernel runs once for each place in a shape. This one reads only numbers.
    constexpr int width = 281, height = 231, limit = 64;
    constexpr float left = -2.1f, spacing = 0.01f;
    const tx::Kernel<int> escape_time(demo::source("course/2_kernels.glsl"), {.name = "2_kernels.glsl"});
    const auto times = escape_time(gpu, {height, width}, {{"left", left}, {"spacing", spacing}, {"limit", limit}});

    // On the real axis, the points that never escape are those from -2 to 1/4.
    const std::vector<int> on_axis = tx::at(times.evaluate(), height / 2).to_vector();
    int wrong = 0;
    for (int j = 0; j < width; ++j) {
        const float x = left + spacing * j;
        if (x > -1.9f && x < 0.25f) wrong += on_axis[j] != limit;
        if (x < -2.01f || x > 0.26f) wrong += on_axis[j] == limit;
    }
    lesson::check(wrong == 0, "the Mandelbrot set meets the real axis from -2 to 1/4");

    // This one reads an array. The edge rule says what lies outside it.
    const auto slope = [](const tx::Array<float>& image, tx::Edge edge) {
        const tx::Kernel<float> kernel(demo::source("course/2_slope.glsl"), {.edge = edge, .name = "2_slope.glsl"});
        return kernel(image.shape(), {{"image", image}});
    };
    const auto ramp = gpu.upload({10.f, 12.f, 14.f, 16.f}, {1, 4});
    const auto gives = [&](tx::Edge edge, const std::vector<float>& expected) {
        return std::ranges::equal(slope(ramp, edge).to_vector(), expected,
                                  [](float x, float y) { return std::abs(x - y) < 1e-5f; });
    };
    lesson::check(gives(tx::Edge::clamp, {1, 2, 2, 1}), "clamping halves the slope of a ramp at its ends");
    lesson::check(gives(tx::Edge::zero, {6, 2, 2, 7}), "zeros make a cliff at each end");
    std::printf("%s\n", tx::explain(slope(ramp, tx::Edge::clamp)).c_str());

    // Neither a kernel nor arithmetic runs until its result is needed. By then a whole formula is one shader.
    const auto passes_of = [&](const auto& work) {
        const std::int64_t before = gpu.counters().passes;
        work();
        return gpu.counters().passes - before;
    };
    lesson::check(passes_of([&] { slope(ramp, tx::Edge::clamp); }) == 0, "calling a kernel runs nothing");
    const auto a = gpu.upload({3.f, 5.f, 8.f}), b = gpu.upload({4.f, 12.f, 15.f});
    const auto hypotenuse = tx::sqrt(a * a + b * b);
    lesson::check(passes_of([&] { hypotenuse.evaluate(); }) == 1, "four operations, fused, take one pass");
    lesson::check(std::abs(hypotenuse.to_vector()[2] - 17) < 1e-5f, "the third hypotenuse is 17");

    // Storing each step gives the same answer, but every pass writes a whole texture and the next reads it back.
    const auto step_by_step = [&] { tx::sqrt(((a * a).evaluate() + (b * b).evaluate()).evaluate()).evaluate(); };
    lesson::check(passes_of(step_by_step) == 4, "the same operations, one at a time, take four");

    const auto shade = tx::where(times == limit, 0.f, tx::sqrt(times / static_cast<float>(limit))).evaluate();
    const auto outline = 4.f * slope(shade, tx::Edge::clamp);
    lesson::save(argc, argv, {{shade.to_vector(), width}, {outline.to_vector(), width}}, 1);
    return 0;
}
