// Lesson 4: digits are lost to the format of a target, and to the order of additions.
#include "course/lesson.hpp"
#include "support/gl.hpp"
#include "support/offscreen.hpp"

#include <deque>

constexpr int side = 128;

// Adds a 256th of the picture to itself 256 times, keeping the running total in the given format.
std::vector<float> accumulate(const std::vector<float>& picture, GLenum format) {
    std::vector<float> slices, zeros(4 * picture.size());
    for (float value : picture) slices.insert(slices.end(), 4, value / 256);
    const demo::Target slice(side, side, GL_RGBA32F, slices.data());
    const demo::Target ping(side, side, format, zeros.data()), pong(side, side, format);
    const demo::Program add(demo::source("course/4_accumulate.glsl"));
    for (int i = 0; i < 128; ++i) {
        add.run(pong, {&ping, &slice});
        add.run(ping, {&pong, &slice});
    }
    const std::vector<float> rgba = ping.read();
    std::vector<float> red(picture.size());
    for (std::size_t i = 0; i < red.size(); ++i) red[i] = rgba[4 * i];
    return red;
}

double worst_error(const std::vector<float>& values, const std::vector<float>& exact) {
    double worst = 0;
    for (std::size_t i = 0; i < exact.size(); ++i) worst = std::max<double>(worst, std::abs(values[i] - exact[i]));
    return worst;
}

int main(int argc, char** argv) {
    const demo::OffscreenContext context;
    glDisable(GL_DITHER);

    // Part 1: the format. A smooth hill, built up in 256 thin layers.
    std::vector<float> hill;
    for (int y = 0; y < side; ++y)
        for (int x = 0; x < side; ++x)
            hill.push_back(std::exp(-((x - 64.f) * (x - 64.f) + (y - 64.f) * (y - 64.f)) / 3000));
    const auto full = accumulate(hill, GL_RGBA32F), half = accumulate(hill, GL_RGBA16F),
               byte = accumulate(hill, GL_RGBA8);
    std::printf("worst error: %.1e with 32 bits, %.1e with 16, %.1e with 8\n", worst_error(full, hill),
                worst_error(half, hill), worst_error(byte, hill));
    lesson::check(worst_error(full, hill) < 1e-5, "32-bit floats keep five digits");
    lesson::check(worst_error(half, hill) > 1e-3, "16-bit floats lose the third");
    lesson::check(worst_error(byte, hill) > 0.4, "8 bits lose the picture");

    // Part 2: the order. The same 16,384 tenths in each channel, added in a chain and in a tree.
    const std::vector<float> tenths(4 * side * side, 0.1f);
    const double exact = side * side * static_cast<double>(0.1f);
    std::deque<demo::Target> levels;
    levels.emplace_back(side, side, GL_RGBA32F, tenths.data());

    const demo::Target one_texel(1, 1);
    demo::Program(demo::source("course/4_chain.glsl")).run(one_texel, {&levels[0]});
    const double chain = one_texel.read()[0];

    const demo::Program fold(demo::source("course/3_reduction.glsl"));
    for (int size = side / 2; size >= 1; size /= 2) {
        const demo::Target& from = levels.back();
        fold.run(levels.emplace_back(size, size), {&from});
    }
    const double tree = levels.back().read()[0];

    std::printf("exact %.4f, chain %.4f, tree %.4f\n", exact, chain, tree);
    lesson::check(std::abs(chain - exact) > 1e-5 * exact, "the chain is wrong by the fifth digit");
    lesson::check(std::abs(tree - exact) < 1e-6 * exact, "the tree is right to six");
    lesson::save(argc, argv, {{full, side}, {half, side}, {byte, side}}, 2);
    return 0;
}
