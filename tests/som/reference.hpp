// The batch SOM from its definition, in float64: no per-node sums, no centring, and a geometry of its own.
#pragma once

#include "io/files.hpp"

namespace som = tx::som;

namespace test {

/// The shared context, where the tests' small jobs take the direct kernels, and one where they take the tuned passes.
inline std::array<tx::Context, 2> both_ways() {
    static const tx::Context tuned = [] {
        tx::ContextOptions limited = options();
        limited.limits.large_work = 1 << 19;
        return tx::Context::headless(limited);
    }();
    return {gpu(), tuned};
}

/// For a case to which OpenGL 4.1 and small pages add nothing. Those runs skip it, unless TEXELATE_TEST_FULL is set.
inline doctest::skip once_a_back_end() {
    const bool repeat_run = paged() || std::getenv("MESA_GL_VERSION_OVERRIDE") != nullptr;
    return doctest::skip(repeat_run && std::getenv("TEXELATE_TEST_FULL") == nullptr);
}

inline double grid_distance(const som::Grid& grid, int a, int b) {
    const bool hex = grid.lattice == som::Lattice::hex;
    const double height = hex ? std::sqrt(3.0) / 2 : 1;
    const int row_a = a / grid.cols;
    const int row_b = b / grid.cols;
    const double dx = a % grid.cols - b % grid.cols + (hex ? 0.5 * (row_a % 2 - row_b % 2) : 0);
    const int turns = grid.toroid ? 1 : 0;
    double least = inf;
    for (int i = -turns; i <= turns; ++i)
        for (int j = -turns; j <= turns; ++j)
            least = std::min(least, std::hypot(dx + i * grid.cols, (row_a - row_b + j * grid.rows) * height));
    return least;
}

inline bool grid_adjacent(const som::Grid& grid, int a, int b) {
    return a != b && grid_distance(grid, a, b) < (grid.lattice == som::Lattice::hex ? 1.01 : 1.42);
}

struct Reference {
    som::Options options;
    int features;
    std::vector<double> data;
    std::vector<double> nodes;
    std::vector<float> weights{};
    std::vector<std::int32_t> bmus{};
    som::Errors errors{};

    double distance(const double* x, const double* w, tx::Metric metric) const {
        double squares = 0, total = 0, most = 0, xw = 0, xx = 0, ww = 0;
        for (int i = 0; i < features; ++i) {
            if (x[i] != x[i]) continue;
            const double d = x[i] > w[i] ? x[i] - w[i] : w[i] - x[i];
            squares += d * d, total += d, most = d > most ? d : most;
            xw += x[i] * w[i], xx += x[i] * x[i], ww += w[i] * w[i];
        }
        return std::array{std::sqrt(squares), 1 - xw / std::sqrt(xx * ww), total, most}[static_cast<int>(metric)];
    }

    void search() {
        const int rows = data.size() / features;
        bmus.clear();
        errors = {};
        for (int row = 0; row < rows; ++row) {
            std::vector<std::pair<double, int>> order(options.grid.nodes());
            for (int node = 0; node < options.grid.nodes(); ++node)
                order[node] = {distance(&data[row * features], &nodes[node * features], options.metric), node};
            std::partial_sort(order.begin(), order.begin() + std::min<int>(2, order.size()), order.end());
            bmus.push_back(order[0].second);
            errors.quantization += order[0].first / rows;
            if (order.size() > 1 && !grid_adjacent(options.grid, order[0].second, order[1].second))
                errors.topographic += 1.0 / rows;
        }
    }

    void epoch(double sigma) {
        search();
        for (int node = 0; node < options.grid.nodes(); ++node) {
            std::vector<double> both(2 * features);
            double* sums = both.data();
            for (std::size_t row = 0; row < bmus.size(); ++row) {
                const double d = grid_distance(options.grid, node, bmus[row]);
                double h = std::exp(-d * d / (2 * sigma * sigma));
                if (options.kernel == som::Kernel::cut_gaussian && d > 2 * sigma + 1e-9) h = 0;
                if (options.kernel == som::Kernel::bubble) h = d <= sigma + 1e-9;
                h *= weights.empty() ? 1 : weights[row];
                const double* x = &data[row * features];
                for (int i = 0; i < features; ++i)
                    if (x[i] == x[i]) sums[i] += h * x[i], sums[features + i] += h;
            }
            for (int i = 0; i < features; ++i)
                if (sums[features + i] >= 1e-20) nodes[node * features + i] = sums[i] / sums[features + i];
        }
    }

    void train() {
        for (int i = 0; i < options.epochs; ++i) {
            const double t = options.epochs > 1 ? i / (options.epochs - 1.0) : 0;
            const double a = *options.sigma_start;
            const double b = options.sigma_end;
            epoch(options.cooling == som::Cooling::linear ? a * (1 - t) + b * t : std::pow(a, 1 - t) * std::pow(b, t));
        }
    }

    std::vector<double> umatrix() const {
        std::vector<double> heights;
        for (int a = 0; a < options.grid.nodes(); ++a) {
            double total = 0, count = 0;
            for (int b = 0; b < options.grid.nodes(); ++b)
                if (grid_adjacent(options.grid, a, b))
                    total += distance(&nodes[a * features], &nodes[b * features], tx::Metric::euclidean), ++count;
            heights.push_back(count > 0 ? total / count : 0);
        }
        return heights;
    }
};

/// Options that start a map from the given nodes, and skip the clustering.
inline som::Options starting_at(const som::Grid& grid, const std::vector<float>& nodes, int epochs, double sigma) {
    return {.grid = grid,
            .epochs = epochs,
            .sigma_start = sigma,
            .start = som::Start::codebook,
            .codebook = {grid.rows, grid.cols, std::ssize(nodes) / grid.nodes(), nodes},
            .clusters = 1};
}

inline Reference reference_for(const std::vector<float>& data, const som::Options& options) {
    const std::vector<float>& nodes = options.codebook.values;
    return {
        options, static_cast<int>(options.codebook.features), {data.begin(), data.end()}, {nodes.begin(), nodes.end()}};
}

inline tx::Table table_of(const std::vector<float>& values, int columns) {
    return {.rows = std::ssize(values) / columns, .names = tx::numbered_names(columns), .values = values};
}

} // namespace test
