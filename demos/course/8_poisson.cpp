// Lesson 8: Poisson's equation on a grid, by Jacobi's method and by conjugate gradients.
#include "course/lesson.hpp"

#include <texelate/linalg/solvers.hpp>
#include <texelate/texelate.hpp>

#include <numbers>

constexpr int side = 32, unknowns = side * side;
constexpr double spacing = 1.0 / (side + 1);

// Row i says: 4 u[i] less its four neighbours is b[i]. Neighbours outside the grid are zero, and are left out.
tx::linalg::CsrMatrix five_point_matrix(const tx::Context& gpu) {
    std::vector<std::int32_t> offsets{0}, columns;
    std::vector<float> values;
    const auto put = [&](bool exists, int column, float value) {
        if (exists) columns.push_back(column), values.push_back(value);
    };
    for (int i = 0; i < unknowns; ++i) {
        put(i >= side, i - side, -1);
        put(i % side > 0, i - 1, -1);
        put(true, i, 4);
        put(i % side < side - 1, i + 1, -1);
        put(i < unknowns - side, i + side, -1);
        offsets.push_back(static_cast<std::int32_t>(columns.size()));
    }
    return {gpu, {unknowns, unknowns}, offsets, columns, values};
}

int main(int, char**) {
    const tx::Context gpu = tx::Context::headless({.backend = tx::Backend::fragment});
    const auto scope = gpu.scope();
    const tx::linalg::CsrMatrix a = five_point_matrix(gpu);

    // A problem whose answer is known: u = 16 x (1 - x) y (1 - y), for which the five-point formula is exact.
    std::vector<float> answer, source;
    for (int i = 0; i < unknowns; ++i) {
        const int row = i / side, col = i % side;
        const double x = (col + 1) * spacing, y = (row + 1) * spacing;
        answer.push_back(static_cast<float>(16 * x * (1 - x) * y * (1 - y)));
        source.push_back(static_cast<float>(32 * (x * (1 - x) + y * (1 - y)) * spacing * spacing));
    }
    const auto b = gpu.upload(source), exact = gpu.upload(answer);
    const auto error_of = [&](const tx::Array<float>& u) {
        return tx::max(tx::abs(tx::reshape(u, {-1}) - exact)).item();
    };

    // Conjugate gradients: each iteration is one product, two dot products and three vector updates.
    const tx::linalg::Solution solution = tx::linalg::cg(a, b, {.rtol = 1e-4});
    std::printf("conjugate gradients: %s after %d iterations, error %.1e\n", to_text(solution.stop).c_str(),
                static_cast<int>(solution.iterations), error_of(solution.x));
    lesson::check(solution.converged() && error_of(solution.x) < 1e-4f, "conjugate gradients find the known answer");

    // Jacobi: each cell moves to what its neighbours ask of it. It needs no reduction, but news travels slowly.
    // The kernel needs no matrix either. Compiled, it is planned in the first sweep and replayed in the rest.
    const tx::Kernel<float> jacobi(demo::source("course/8_jacobi.glsl"),
                                   {.edge = tx::Edge::zero, .name = "8_jacobi.glsl"});
    const auto sweep = tx::compile([&](const auto& u) {
        return jacobi(u.shape(), {{"u", u}, {"b", tx::reshape(b, u.shape())}});
    });
    auto u = tx::zeros(gpu, {side, side}).evaluate();
    for (int i = 0; i < 200; ++i) u = sweep(u);
    const double theory = std::pow(std::cos(std::numbers::pi * spacing), 200);
    std::printf("Jacobi: error %.2f after 200 sweeps; its slowest wave should have shrunk to %.2f\n", error_of(u),
                theory);
    lesson::check(solution.iterations < 100 && std::abs(error_of(u) - theory) < 0.05,
                  "Jacobi is as slow as theory says");
    return 0;
}
