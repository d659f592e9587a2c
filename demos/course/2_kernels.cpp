// Lesson 2: the engine writes lesson 1's OpenGL for us, and joins small kernels into one.
#include "course/lesson.hpp"

#include <texelate/texelate.hpp>

int main(int argc, char** argv) {
    const tx::Context gpu = tx::Context::headless({.backend = tx::Backend::fragment});
    const auto passes_of = [&](const auto& work) {
        const std::int64_t before = gpu.counters().passes;
        work();
        return gpu.counters().passes - before;
    };

    // Arithmetic on arrays runs nothing: it builds an expression. The expression becomes one fragment shader.
    const auto a = gpu.upload({3.f, 5.f, 8.f}), b = gpu.upload({4.f, 12.f, 15.f});
    const auto hypotenuse = tx::sqrt(a * a + b * b);
    std::printf("%s\n", tx::explain(hypotenuse).c_str());
    lesson::check(passes_of([&] { hypotenuse.evaluate(); }) == 1, "four operations, fused, take one pass");
    lesson::check(std::abs(hypotenuse.to_vector()[2] - 17) < 1e-5f, "the third hypotenuse is 17");

    // Storing each step gives the same answer, but every pass writes a whole texture and the next reads it back.
    const auto step_by_step = [&] { tx::sqrt(((a * a).evaluate() + (b * b).evaluate()).evaluate()).evaluate(); };
    lesson::check(passes_of(step_by_step) == 4, "the same operations, one at a time, take four");

    // A kernel with a loop is written in GLSL. A row of x and a column of y broadcast to a grid that is never stored.
    const tx::GlslFunction<int> escape_time(demo::source("course/2_kernels.glsl"), "2_kernels.glsl");
    constexpr int width = 721, height = 321, limit = 64;
    const auto x = tx::linspace(gpu, -3.25, 2.15, width);
    const auto y = tx::expand_dims(tx::linspace(gpu, -1.2, 1.2, height), 1);
    const auto times = escape_time(x, y, limit).evaluate();

    // On the real axis, the points that never escape are those from -2 to 1/4.
    const std::vector<float> axis = x.to_vector();
    const std::vector<int> on_axis = tx::at(times, height / 2).to_vector();
    int wrong = 0;
    for (int i = 0; i < width; ++i) {
        if (axis[i] > -1.9f && axis[i] < 0.25f) wrong += on_axis[i] != limit;
        if (axis[i] < -2.01f || axis[i] > 0.26f) wrong += on_axis[i] == limit;
    }
    lesson::check(wrong == 0, "the Mandelbrot set meets the real axis from -2 to 1/4");

    const auto shade = tx::where(times == limit, 0.f, tx::sqrt(times / static_cast<float>(limit)));
    lesson::save(argc, argv, {{shade.to_vector(), width}}, 1);
    return 0;
}
