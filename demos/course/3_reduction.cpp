// Lesson 3: a million numbers added up by two textures that take turns.
// demo::Target and demo::Program are lesson 1's calls, put into two small classes.
#include "course/lesson.hpp"
#include "support/gl.hpp"
#include "support/offscreen.hpp"

#include <texelate/texelate.hpp>

int main(int, char**) {
    const demo::OffscreenContext context;

    constexpr int side = 512;
    std::vector<float> values(4 * side * side);
    double exact = 0;
    for (std::size_t i = 0; i < values.size(); ++i) exact += values[i] = 1.f / static_cast<float>(i + 1);

    // A pass may not read the texture that it writes. So there are two, and the input itself is left alone.
    const demo::Target input(side, side, GL_RGBA32F, values.data());
    const demo::Target ping(side / 2, side / 2), pong(side / 4, side / 4);
    const demo::Program fold(demo::source("course/3_reduction.glsl"));

    const demo::Target* from = &input;
    int passes = 0;
    for (int size = side / 2; size >= 1; size /= 2) {
        const demo::Target* to = from == &ping ? &pong : &ping;
        fold.use({from});
        to->bind();
        glViewport(0, 0, size, size); // Only a shrinking corner of the texture is drawn.
        fold.draw(GL_TRIANGLES, 3);
        std::printf("pass %d writes %d x %d texels of %s\n", ++passes, size, size, to == &ping ? "ping" : "pong");
        from = to;
    }

    // Sixteen bytes come back, instead of four million.
    float texel[4];
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_FLOAT, texel);
    const float total = (texel[0] + texel[1]) + (texel[2] + texel[3]);
    std::printf("1 + 1/2 + ... + 1/%zu = %.6f\n", values.size(), total);
    lesson::check(passes == 9, "halving a side of 512 takes 9 passes");
    lesson::check(std::abs(total - exact) < 1e-6 * exact, "the sum is within 1e-6 of float64's");

    // The engine can work in our context, on our texture. It does the same with larger blocks.
    const tx::Context gpu = tx::Context::adopt(demo::OffscreenContext::load, {.backend = tx::Backend::fragment});
    const float engine_total = tx::sum(tx::wrap_texture(gpu, input.texture())).item();
    const auto engine_passes = static_cast<int>(gpu.counters().passes);
    lesson::check(std::abs(engine_total - exact) < 1e-6 * exact,
                  demo::format("tx::sum agrees, in %d passes", engine_passes));
    return 0;
}
