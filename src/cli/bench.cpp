// texelate bench: a short measurement of the user's own device on each back end that it has.
#include "checks.hpp"
#include "program.hpp"

#include <texelate/core/json.hpp>

#include <array>
#include <chrono>
#include <cstdio>
#include <numeric>

namespace tx::cli {
namespace {

/// The median time of a call after one to warm up: of 3 to 25 runs, as many as fit in half a second.
double median_seconds(const Context& gpu, const std::function<void()>& call) {
    std::vector<double> times;
    for (double total = 0; times.size() < 4 || (total < 0.5 && times.size() < 26);) {
        check_interrupt();
        const auto start = std::chrono::steady_clock::now();
        call();
        gpu.synchronize();
        times.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
        if (times.size() > 1) total += times.back();
    }
    std::sort(times.begin() + 1, times.end());
    return times[(times.size() + 1) / 2];
}

/// Adds a row to `results` for each job, and prints it unless `quiet`.
void measure_device(const Context& gpu, bool quiet, detail::Json& results) {
    const auto scope = gpu.scope();
    const std::int64_t size = std::int64_t{1} << (gpu.device().software ? 20 : 25);
    const std::int64_t rows = size / 256;
    const Array<float> a = random_uniform(gpu, {size}, 1).evaluate();
    const Array<float> b = random_uniform(gpu, {size}, 2).evaluate();
    const Array<float> few = slice(a, {{0, 1024}}).evaluate();
    const Array<float> samples = reshape(slice(a, {{0, rows * 64}}), {rows, 64}).evaluate();
    const Array<float> nodes = reshape(slice(b, {{0, 256 * 64}}), {256, 64}).evaluate();
    const std::vector<float> host = a.to_vector();

    // A quick wrong answer is worth nothing.
    compare(concat("a sum on the ", gpu.backend(), " back end"), sum(a),
            {std::accumulate(host.begin(), host.end(), 0.0)}, 1e-6);

    auto add = [&](const std::string& job, std::int64_t amount, const char* unit, const std::function<void()>& call) {
        const std::string backend = to_text(gpu.backend());
        const double seconds = median_seconds(gpu, call), rate = static_cast<double>(amount) / seconds * 1e-9;
        results.push_back({{"backend", backend}, {"job", job}, {"seconds", seconds}, {"rate", rate}, {"unit", unit}});
        std::array<char, 128> line{};
        std::snprintf(line.data(), line.size(), "%-9s %-34s %10.3f ms %10.2f %s", backend.c_str(), job.c_str(),
                      1000 * seconds, rate, unit);
        if (!quiet) print(line.data());
    };
    add(concat("sum of ", size, " floats"), 4 * size, "GB/s", [&] { sum(a).item(); });
    add("sum of 1024 floats", 4096, "GB/s", [&] { sum(few).item(); });
    add("norm(a - b), fused", 8 * size, "GB/s", [&] { norm(a - b).item(); });
    add("2a + b, stored", 12 * size, "GB/s", [&] { (2 * a + b).evaluate(); });
    add("upload", 4 * size, "GB/s", [&] { gpu.upload(host); });
    som::Trainer trainer(samples, {16, 16}, nodes);
    add(concat("SOM epoch, ", rows, " x 64, 16x16"), 2 * rows * 256 * 64, "GFLOP/s", [&] { trainer.epoch(1); });
}

void run_bench(const Common& common) {
    const Context chosen = Context::headless(common.context);
    if (!common.json) print(chosen.device().renderer);
    detail::Json results;
    for (const ContextOptions& options : each_backend(common, chosen.device()))
        measure_device(Context::headless(options), common.json, results);
    if (common.json) print(detail::json_text({{"renderer", chosen.device().renderer}, {"results", results}}));
}

} // namespace

void add_bench_command(Command& program) {
    const auto common = std::make_shared<Common>();
    Command& command = add_command(program, "bench", "Measure this device on both back ends",
                                   {"texelate bench", "texelate bench --backend fragment --json"});
    add_common_flags(command, *common);
    command.callback([common] { run_bench(*common); });
}

} // namespace tx::cli
