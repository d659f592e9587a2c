// Lesson 5: turning a picture twice, once by gathering and once by scattering.
#include "course/lesson.hpp"
#include "support/gl.hpp"
#include "support/offscreen.hpp"

constexpr int side = 64;

// Alpha starts as 1 in every input texel, so in an output it counts the values that arrived.
int texels_that_received(int values, const std::vector<float>& rgba) {
    int count = 0;
    for (int y = side / 4; y < 3 * side / 4; ++y)
        for (int x = side / 4; x < 3 * side / 4; ++x)
            count += rgba[4 * (y * side + x) + 3] == static_cast<float>(values);
    return count;
}

lesson::Panel red_of(const std::vector<float>& rgba) {
    lesson::Panel panel{{}, side};
    for (std::size_t i = 0; i < rgba.size(); i += 4) panel.values.push_back(rgba[i]);
    return panel;
}

int main(int argc, char** argv) {
    const demo::OffscreenContext context;

    std::vector<float> board;
    for (int y = 0; y < side; ++y)
        for (int x = 0; x < side; ++x) board.insert(board.end(), {(x / 16 + y / 16) % 2 ? 0.6f : 0.35f, 0, 0, 1});
    const demo::Target input(side, side, GL_RGBA32F, board.data()), output(side, side);
    const float angle = 0.5f, turn[] = {std::cos(angle), std::sin(angle), -std::sin(angle), std::cos(angle)};

    // result[i] = input[from(i)]. Every output is written exactly once.
    const demo::Program gather(demo::source("course/5_gather.glsl"));
    glUniformMatrix2fv(gather.uniform("motion"), 1, GL_FALSE, turn);
    gather.run(output, {&input});
    const std::vector<float> gathered = output.read();

    // result[to(i)] += input[i]. The blending unit does the +=, and nothing promises one value for each output.
    const demo::Program scatter({{GL_VERTEX_SHADER, demo::source("course/5_scatter.glsl")},
                                 {GL_FRAGMENT_SHADER, demo::source("shaders/tint.glsl")}});
    glUniformMatrix2fv(scatter.uniform("motion"), 1, GL_FALSE, turn);
    scatter.use({&input});
    output.bind();
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    scatter.draw(GL_POINTS, side * side);
    const std::vector<float> scattered = output.read();

    const int holes = texels_that_received(0, scattered), collisions = texels_that_received(2, scattered);
    std::printf("of the middle 1,024 texels, scattering left %d empty and hit %d twice\n", holes, collisions);
    lesson::check(texels_that_received(1, gathered) == 1024, "gathering gives each texel one value");
    lesson::check(holes > 50 && collisions > 50, "scattering makes both holes and collisions");
    lesson::save(argc, argv, {red_of(board), red_of(gathered), red_of(scattered)}, 4);
    return 0;
}
