// Texelate's side of the benchmarks, and a plain loop on one core. Usage: texelate-bench fragment|compute|loop JOB...
#include "harness.hpp"

#include <texelate/linalg/solvers.hpp>
#include <texelate/som/trainer.hpp>
#include <texelate/texelate.hpp>

#include <map>
#include <numeric>
#include <optional>

namespace bench {
namespace {

using Floats = tx::Array<float>;

std::vector<float> host_random(std::int64_t size, std::uint32_t seed) {
    std::vector<float> values(size);
    for (std::int64_t i = 0; i < size; ++i) values[i] = random_value(static_cast<std::uint32_t>(i), seed);
    return values;
}

/// One job on one context.
struct Run {
    /// random_value() on the GPU.
    Floats random(const tx::Shape& shape, std::uint32_t seed) const {
        auto x = tx::arange<std::uint32_t>(gpu, shape.size()) + seed * 0x9e3779b9u;
        x = (x ^ x >> 16) * 0x7feb352du;
        x = (x ^ x >> 15) * 0x846ca68bu;
        return tx::reshape(((x ^ x >> 16) >> 8) * 0x1p-24f, shape).evaluate();
    }

    /// Times a call that brings a number to the host.
    template <class F> void to_host(const F& call) const {
        double value = 0;
        const double seconds = median_seconds([&] { value = static_cast<double>(call()); });
        report(to_text(gpu.backend()), job.text, seconds, value);
    }

    /// Times a call until the array that it returns is stored, and reports that array's norm.
    template <class F> void stored(const F& call, int repeats_inside = 1) const {
        Floats result;
        const double seconds = median_seconds([&] {
            result = {};
            result = call().evaluate();
            gpu.synchronize();
        });
        report(to_text(gpu.backend()), job.text, seconds / repeats_inside, tx::norm(result).item());
    }

    const tx::Context& gpu;
    Job job;
};

void run_vector(const Run& run) {
    const std::string& name = run.job.name;
    const std::int64_t size = std::int64_t{1} << run.job.sizes[0];
    const Floats a = run.random({size}, 1);
    if (name == "sum") return run.to_host([&] { return tx::sum(a).item(); });
    if (name == "norm") return run.to_host([&] { return tx::norm(a).item(); });
    if (name == "count_if") return run.to_host([&] { return tx::count_if(a, [](auto v) { return v > 0.5f; }); });
    if (name == "all_of") return run.to_host([&] { return tx::all_of(a, [](auto v) { return v < 2; }); });
    if (name == "min_element") return run.to_host([&] { return tx::min_element(a); });
    if (name == "minmax_element") {
        return run.to_host([&] {
            const auto ends = tx::minmax_element(a);
            return ends.first + ends.second;
        });
    }
    if (name == "reduce_by_key") {
        const auto keys = tx::floor_divide(tx::arange(run.gpu, size), 100).evaluate();
        return run.stored([&] {
            const auto result = tx::reduce_by_key(keys, a);
            tx::evaluate(result.first, result.second);
            return result.second;
        });
    }
    if (name == "upload" || name == "download") {
        std::vector<float> host = a.to_vector();
        if (name == "upload") return run.stored([&] { return run.gpu.upload(host); });
        host.back() = 0;
        return run.to_host([&] {
            a.copy_to(host);
            return host.back();
        });
    }
    const Floats b = run.random({size}, 2);
    if (name == "dot") return run.to_host([&] { return tx::dot(a, b).item(); });
    if (name == "axpy") return run.stored([&] { return 2 * a + b; });
    if (name != "fused_norm") throw tx::ArgumentError("unknown job " + run.job.text);
    const Floats c = run.random({size}, 3);
    run.to_host([&] { return tx::norm(a - b * c).item(); });
}

/// Sizes: rows, columns, axis.
void run_axis(const Run& run) {
    const Floats x = run.random({run.job.sizes[0], run.job.sizes[1]}, 1);
    const auto axis = run.job.sizes[2];
    run.stored([&] { return run.job.name == "axis_sum" ? tx::sum(x, {.axis = axis}) : tx::norm(x, {.axis = axis}); });
}

/// Sizes: samples, features, the side of the map. The nodes start as the first samples.
void run_som(const Run& run) {
    const int side = static_cast<int>(run.job.sizes[2]);
    const Floats samples = run.random({run.job.sizes[0], run.job.sizes[1]}, 1);
    const Floats start = tx::slice(samples, {{0, side * side}}).evaluate();
    if (run.job.name == "nearest") {
        const Floats nodes = run.random(start.shape(), 2);
        return run.stored([&] { return tx::nearest(samples, nodes).distance; });
    }
    const tx::som::Grid grid{side, side};
    auto train = [&](tx::som::Trainer& trainer) {
        for (int epoch = 0; epoch < 10; ++epoch) trainer.epoch(side / 4.0 + (0.5 - side / 4.0) * epoch / 9);
        return trainer.codebook();
    };
    std::optional<tx::som::Trainer> trainer(std::in_place, samples, grid, start);
    double seconds = 0;
    if (run.job.name == "som_epoch") {
        // The cost of an epoch depends on the codebook, so this is the mean over a whole cooling schedule.
        seconds = median_seconds([&] {
                      trainer->set_codebook(start);
                      train(*trainer).evaluate();
                      run.gpu.synchronize();
                  }) /
                  10;
    } else {
        const std::vector<float> host = samples.to_vector();
        seconds = median_seconds([&] {
            trainer.reset(); // The peers drop their last result too.
            train(trainer.emplace(run.gpu.upload(host, samples.shape()), grid, start)).to_vector();
        });
    }
    report(to_text(run.gpu.backend()), run.job.text, seconds, trainer->errors().quantization);
}

/// The five-point Laplacian of a square grid.
tx::linalg::CsrMatrix poisson(const tx::Context& gpu, int side) {
    std::vector<std::int32_t> offsets{0};
    std::vector<std::int32_t> columns;
    std::vector<float> values;
    for (int row = 0; row < side * side; ++row) {
        for (int step : {-side, -1, 0, 1, side}) {
            const int column = row + step;
            if (column < 0 || column >= side * side || (std::abs(step) == 1 && column / side != row / side)) continue;
            columns.push_back(column);
            values.push_back(step == 0 ? 4 : -1);
        }
        offsets.push_back(static_cast<std::int32_t>(columns.size()));
    }
    return {gpu, {side * side, side * side}, offsets, columns, values};
}

/// Size: the side of the matrix, or of the grid.
void run_linalg(const Run& run) {
    const std::string& name = run.job.name;
    const int side = static_cast<int>(run.job.sizes[0]);
    if (name == "cg") {
        constexpr int iterations = 200;
        const tx::linalg::CsrMatrix matrix = poisson(run.gpu, side);
        const Floats b = tx::matmul(matrix, run.random({side * side}, 1)).evaluate();
        return run.stored([&] { return tx::linalg::cg(matrix, b, {.rtol = 0, .max_iterations = iterations}).x; },
                          iterations);
    }
    const Floats a = run.random({side, side}, 1);
    if (name == "svd") return run.stored([&] { return tx::linalg::svd(a).s; });
    if (name == "matmul") {
        const Floats b = run.random({side, side}, 2);
        return run.stored([&] { return tx::matmul(a, b); });
    }
    const Floats definite = (a + tx::transpose(a) + tx::eye(run.gpu, side) * side).evaluate();
    run.stored([&] { return name == "lu" ? tx::linalg::lu(definite).u : tx::linalg::cholesky(definite); });
}

/// The sum as one would write it without a library, in float64 so that it is right.
void run_loop(const Job& job) {
    if (job.name != "sum") return;
    const std::vector<float> values = host_random(std::int64_t{1} << job.sizes[0], 1);
    volatile double value = 0;
    const double seconds = median_seconds([&] { value = std::accumulate(values.begin(), values.end(), 0.0); });
    report("loop", job.text, seconds, value);
}

} // namespace
} // namespace bench

int main(int argc, char** argv) try {
    if (argc < 3)
        throw tx::ArgumentError("usage: texelate-bench fragment|compute|loop JOB...; bench/run.py lists the jobs");
    if (std::string(argv[1]) == "loop") {
        for (int i = 2; i < argc; ++i) bench::run_loop(bench::Job(argv[i]));
        return 0;
    }
    const tx::Context gpu = tx::Context::headless({tx::parse_backend(argv[1])});
    const auto scope = gpu.scope();
    std::printf("{\"renderer\": \"%s\", \"version\": \"%s\"}\n", gpu.device().renderer.c_str(),
                gpu.device().version.c_str());
    const std::map<std::string, void (*)(const bench::Run&)> kinds{
        {"axis_sum", bench::run_axis}, {"axis_norm", bench::run_axis}, {"nearest", bench::run_som},
        {"som_epoch", bench::run_som}, {"som_train", bench::run_som},  {"matmul", bench::run_linalg},
        {"cg", bench::run_linalg},     {"lu", bench::run_linalg},      {"cholesky", bench::run_linalg},
        {"svd", bench::run_linalg}};
    for (int i = 2; i < argc; ++i) {
        const bench::Run run{gpu, bench::Job(argv[i])};
        const auto kind = kinds.find(run.job.name);
        if (run.job.sizes.empty()) throw tx::ArgumentError("job " + run.job.text + " has no size");
        (kind == kinds.end() ? bench::run_vector : kind->second)(run);
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "texelate-bench: %s\n", error.what());
    return 1;
}
