// Checks answers to the course's exercises against plain loops. A test case's name starts with its exercise's number.
#include "course/exercises.hpp"

#include "support/files.hpp"
#include "support/gl.hpp"
#include "support/gpu.hpp"
#include "support/offscreen.hpp"

#include <numeric>

namespace {

// Raw OpenGL and the engine share one context.
const tx::Context& gpu() {
    static const demo::OffscreenContext context;
    static const tx::Context engine =
        tx::Context::adopt(demo::OffscreenContext::load, {.backend = tx::Backend::fragment});
    return engine;
}

std::string shader(const std::string& name) {
    gpu();
    return demo::source("course/" + std::string(exercise::folder) + "/" + name + ".glsl");
}

std::vector<float> draw(const demo::Program& kernel, const std::vector<float>& values, int width, int out_width,
                        int out_height) {
    const demo::Target input(width, static_cast<int>(values.size()) / 4 / width, GL_RGBA32F, values.data());
    const demo::Target output(out_width, out_height);
    kernel.run(output, {&input});
    return output.read();
}

template <class F> std::vector<double> tabulate(int count, const F& f) {
    std::vector<double> values(count);
    for (int i = 0; i < count; ++i) values[i] = f(i);
    return values;
}

// The nearest of the nodes to sample i, and the distance to it, in three dimensions.
std::pair<double, int> nearest(const std::vector<float>& samples, int i, const std::vector<float>& nodes) {
    std::pair<double, int> best{test::inf, 0};
    for (int k = 0; k < static_cast<int>(nodes.size()) / 3; ++k) {
        const auto gap = [&](int c) { return static_cast<double>(samples[3 * i + c]) - nodes[3 * k + c]; };
        best = std::min(best, {std::hypot(gap(0), gap(1), gap(2)), k});
    }
    return best;
}

} // namespace

TEST_CASE("1a: reverse an array") {
    const auto x = test::uniform(4 * 7 * 5, 1);
    test::check_close(draw(demo::Program(shader("1a_reverse")), x, 7, 7, 5), std::vector<float>(x.rbegin(), x.rend()));
}

TEST_CASE("1b: differences of neighbours") {
    const auto x = test::uniform(140, 2);
    test::check_close(draw(demo::Program(shader("1b_difference")), x, 7, 7, 5),
                      tabulate(140, [&](int i) { return x[(i + 1) % 140] - x[i]; }));
}

TEST_CASE("2a: softplus without overflow") {
    const auto x = test::uniform(1001, 3, -200, 200);
    test::check_close(tx::GlslFunction<float>(shader("2a_softplus"), "2a_softplus.glsl")(gpu().upload(x)),
                      tabulate(1001, [&](int i) { return std::log1p(std::exp(static_cast<double>(x[i]))); }), 0, 1e-5);
}

TEST_CASE("2b: smoothing in one pass") {
    const auto x = test::uniform(101, 4);
    const auto input = gpu().upload(x);
    const auto before = gpu().counters().passes;
    const auto result = exercise::smooth(input).evaluate();
    CHECK(gpu().counters().passes - before == 1);
    test::check_close(result,
                      tabulate(101, [&](int i) { return (x[(i + 100) % 101] + x[i] + x[(i + 1) % 101]) / 3.0; }), 1e-6);
}

TEST_CASE("2c: a generation of Life") {
    constexpr int rows = 9, cols = 13;
    std::vector<int> cells;
    for (float value : test::uniform(rows * cols, 17)) cells.push_back(value < 0.4f);
    const auto expected = tabulate(rows * cols, [&](int i) {
        int block = 0;
        for (int k = 0; k < 9; ++k)
            block += cells[(i / cols + rows - 1 + k / 3) % rows * cols + (i + cols - 1 + k % 3) % cols];
        return block == 3 || (block == 4 && cells[i] == 1);
    });
    const tx::Kernel<int> life(shader("2c_life"), {.edge = tx::Edge::wrap, .name = "2c_life.glsl"});
    test::check_close(life({rows, cols}, {{"cells", gpu().upload(cells, {rows, cols})}}), expected);
}

TEST_CASE("3a: a maximum with odd sides") {
    const demo::Program fold(shader("3a_odd_sides"));
    auto x = test::uniform(4 * 13 * 7, 5, -9, -2);
    x.back() = -1;
    std::vector<float> expected(4, -test::inf);
    for (std::size_t i = 0; i < x.size(); ++i) expected[i % 4] = std::max(expected[i % 4], x[i]);
    for (int width = 13, height = 7; width > 1; width = (width + 1) / 2)
        x = draw(fold, x, width, (width + 1) / 2, height = (height + 1) / 2);
    test::check_close(x, expected);
}

TEST_CASE("3b: log-sum-exp as a reducer") {
    const auto x = test::uniform(5003, 6, 990, 1000);
    double total = 0;
    for (float value : x) total += std::exp(value - 1000.0);
    test::check_close(tx::GlslReducer<float>(shader("3b_log_sum_exp"), "3b_log_sum_exp.glsl")(gpu().upload(x)),
                      std::vector<double>{1000 + std::log(total)}, 1e-6);
}

TEST_CASE("4a: a compensated sum") {
    std::vector<float> x;
    for (int i = 0; i < 128 * 128; ++i) x.insert(x.end(), {0.1f, 0.3f, 0.7f, 1.1f});
    test::check_close(draw(demo::Program(shader("4a_compensated")), x, 128, 1, 1),
                      tabulate(4, [&](int c) { return 128.0 * 128 * x[c]; }), 1e-6);
}

TEST_CASE("4b: variance far from zero") {
    const auto x = test::uniform(3001, 7, 100'000, 100'001);
    const double mean = std::accumulate(x.begin(), x.end(), 0.0) / 3001;
    double expected = 0;
    for (float value : x) expected += (value - mean) * (value - mean) / 3001;
    test::check_close(std::vector{exercise::variance(gpu().upload(x))}, std::vector{expected}, 1e-4);
}

TEST_CASE("5a: a scatter made of a gather") {
    const auto x = test::uniform(101, 8);
    std::vector<int> destination(101);
    std::vector<float> expected(101);
    for (int i = 0; i < 101; ++i) expected[destination[i] = (7 * i + 3) % 101] = x[i];
    test::check_close(exercise::scatter(gpu().upload(x), gpu().upload(destination)), expected);
}

TEST_CASE("5b: a histogram made of a gather") {
    std::vector<int> labels, expected(11);
    for (float value : test::uniform(1001, 9, 0, 10)) ++expected[labels.emplace_back(static_cast<int>(value))];
    test::check_close(exercise::count_labels(gpu().upload(labels), 11), expected);
}

TEST_CASE("6a: a running maximum") {
    auto x = test::uniform(1000, 10, -2, -1);
    const auto input = gpu().upload(x);
    const auto before = gpu().counters().passes;
    const auto result = exercise::running_maximum(input).evaluate();
    CHECK(gpu().counters().passes - before <= 11);
    for (int i = 1; i < 1000; ++i) x[i] = std::max(x[i], x[i - 1]);
    test::check_close(result, x);
}

TEST_CASE("6b: compaction") {
    auto x = test::uniform(101, 11, -1, 1);
    const auto result = exercise::keep_positive(gpu().upload(x));
    std::erase_if(x, [](float value) { return value <= 0; });
    test::check_close(result, x);
}

TEST_CASE("7a: quantization error") {
    const auto samples = test::uniform(3 * 101, 12), nodes = test::uniform(3 * 7, 13);
    double expected = 0;
    for (int i = 0; i < 101; ++i) expected += nearest(samples, i, nodes).first / 101;
    const float error = exercise::quantization_error(gpu().upload(samples, {101, 3}), gpu().upload(nodes, {7, 3}));
    test::check_close(std::vector{error}, std::vector{expected}, 1e-5);
}

TEST_CASE("7b: a step of k-means") {
    const auto samples = test::uniform(3 * 101, 12);
    auto nodes = test::uniform(3 * 7, 13);
    nodes[6] = 50; // No sample chooses this node.
    std::vector<double> sums(21), hits(21);
    for (int i = 0; i < 3 * 101; ++i) {
        const int at = 3 * nearest(samples, i / 3, nodes).second + i % 3;
        sums[at] += samples[i], ++hits[at];
    }
    test::check_close(exercise::k_means_step(gpu().upload(samples, {101, 3}), gpu().upload(nodes, {7, 3})),
                      tabulate(21, [&](int i) { return hits[i] > 0 ? sums[i] / hits[i] : nodes[i]; }), 1e-5);
}

TEST_CASE("8a: the five-point stencil without a matrix") {
    const auto u = test::uniform(81, 14);
    const auto at = [&](int r, int c) { return r < 0 || r > 8 || c < 0 || c > 8 ? 0.0 : u[9 * r + c]; };
    const auto expected = tabulate(81, [&](int i) {
        const int r = i / 9, c = i % 9;
        return 4 * at(r, c) - at(r - 1, c) - at(r + 1, c) - at(r, c - 1) - at(r, c + 1);
    });
    test::check_close(exercise::five_point(gpu().upload(u, {9, 9})), expected, 0, 2e-6);
}

TEST_CASE("8b: conjugate gradients") {
    // A matrix with five different eigenvalues is solved in five iterations; one more cleans up the rounding.
    const auto b = test::uniform(101, 15);
    const auto diagonal = tabulate(101, [](int i) { return 1 << i % 5; });
    const auto matrix = gpu().upload(diagonal);
    const auto apply = [&](const exercise::Floats& x) { return matrix * x; };
    test::check_close(exercise::conjugate_gradients(apply, gpu().upload(b), 6),
                      tabulate(101, [&](int i) { return b[i] / diagonal[i]; }), 0, 1e-4);
}

TEST_CASE("9a: a scan in shared memory") {
    const std::string text = shader("9a_shared_scan");
    REQUIRE_MESSAGE(GLAD_GL_VERSION_4_3, "compute shaders need OpenGL 4.3");
    const auto x = test::uniform(4 * 256, 16);
    const demo::Target input(256, 1, GL_RGBA32F, x.data()), output(256, 1);
    const demo::Program scan({std::pair<GLenum, std::string>{GL_COMPUTE_SHADER, text}});
    scan.use({&input});
    glBindImageTexture(0, output.texture(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA32F);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_FRAMEBUFFER_BARRIER_BIT);
    std::vector<double> expected(x.begin(), x.end());
    for (std::size_t i = 4; i < x.size(); ++i) expected[i] += expected[i - 4];
    test::check_close(output.read(), expected, 1e-6);
}
