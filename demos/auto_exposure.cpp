// texelate-auto-exposure [PICTURE.png]: a renderer hands its frame to the engine, which meters and tone-maps it and
// hands a texture back. It all happens in the renderer's own context, and no pixel visits the host on the way.
#include "support/files.hpp"
#include "support/gl.hpp"
#include "support/offscreen.hpp"
#include "support/picture.hpp"

#include <texelate/texelate.hpp>

#include <cmath>
#include <cstdio>

namespace {

// Scales the frame so that the geometric mean of its luminance is middle grey, then compresses it for a display.
tx::Texture expose(const tx::Context& gpu, GLuint frame) {
    const auto rgb = tx::slice(tx::wrap_texture(gpu, frame), {{}, {}, {0, 3}}); // (height, width, 3)
    const auto luminance = 0.2126f * tx::at(rgb, 0, 2) + 0.7152f * tx::at(rgb, 1, 2) + 0.0722f * tx::at(rgb, 2, 2);
    const auto typical = tx::exp(tx::mean(tx::log(tx::maximum(luminance, 1e-8f))));
    const auto scaled = rgb * (0.18f / typical);
    return tx::to_texture(tx::pow(scaled / (1.f + scaled), 1 / 2.2f));
}

// The rest stands for your application.

constexpr int width = 320, height = 200;

// The greatest difference between what is on the screen and the same formula in float64, in 8-bit steps.
double difference_from_float64(const std::vector<float>& frame, const std::vector<float>& shown) {
    double logs = 0, worst = 0;
    for (std::size_t i = 0; i < frame.size(); i += 4)
        logs += std::log(0.2126 * frame[i] + 0.7152 * frame[i + 1] + 0.0722 * frame[i + 2]);
    const double gain = 0.18 / std::exp(logs / (width * height));
    for (std::size_t i = 0; i < frame.size(); ++i) {
        const double exact = i % 4 == 3 ? 1 : std::pow(gain * frame[i] / (1 + gain * frame[i]), 1 / 2.2);
        worst = std::max(worst, 255 * std::abs(shown[i] - exact));
    }
    return worst;
}

bool run(const char* picture) {
    const demo::OffscreenContext context; // With GLFW: make a window, and adopt with glfwGetProcAddress.
    const tx::Context gpu = tx::Context::adopt(demo::OffscreenContext::load);
    const demo::Program scene(demo::source("shaders/lit_spheres.glsl")), copy(demo::source("shaders/copy.glsl"));
    const demo::Target frame(width, height, GL_RGBA16F), screen(width, height, GL_RGBA8);

    bool good = true;
    for (const float light : {0.01f, 1.f, 1000.f}) {
        glUniform2f(scene.uniform("size"), width, height);
        glUniform1f(scene.uniform("light"), light);
        scene.run(frame);

        screen.bind(); // The engine puts back whatever state it touches, so this is still bound afterwards.
        const tx::Texture exposed = expose(gpu, frame.texture());
        glBindTexture(GL_TEXTURE_2D, exposed.id());
        copy.draw(GL_TRIANGLES, 3);

        const double difference = difference_from_float64(frame.read(), screen.read());
        std::printf("light %6g: at most %.2f of 255 from float64\n", light, difference);
        good = good && difference <= 1;
    }
    demo::check_gl("in the example");
    std::printf("the engine read back %d bytes\n", static_cast<int>(gpu.counters().bytes_downloaded));
    screen.bind();
    if (picture) demo::save_png(demo::read_screen(width, height), picture);
    return good && gpu.counters().bytes_downloaded == 0;
}

} // namespace

int main(int argc, char** argv) {
    if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
        std::fputs("Usage: texelate-auto-exposure [PICTURE.png]\n", stderr);
        return 2;
    }
    try {
        return run(argc == 2 ? argv[1] : nullptr) ? 0 : 1;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "texelate-auto-exposure: %s\n", error.what());
        return 1;
    }
}
