// Lesson 6: running totals and sorting, from passes in which each element gathers from one other.
#include "course/lesson.hpp"

#include <texelate/texelate.hpp>

#include <numeric>

constexpr int count = 128;

// After the pass that looks back by `reach`, each element holds the sum of the last 2 * reach inputs.
tx::Array<float> scan(tx::Array<float> x) {
    const auto i = tx::arange(x.context(), x.size());
    for (int reach = 1; reach < x.size(); reach *= 2) {
        const auto earlier = tx::take(x, i - reach, {.bounds = tx::Bounds::clip});
        x.assign(x + tx::where(i >= reach, earlier, 0.f));
    }
    return x;
}

// Bitonic sort, for a length that is a power of two. Who meets whom never depends on the data.
// Returns the array as it is before the first pass and after each one.
std::vector<tx::Array<float>> bitonic_sort(tx::Array<float> x) {
    std::vector<tx::Array<float>> stages{x};
    const auto i = tx::arange(x.context(), x.size());
    for (int run = 2; run <= x.size(); run *= 2) {
        for (int reach = run / 2; reach >= 1; reach /= 2) {
            // A fragment cannot swap two elements. Instead both read the pair, and each keeps its own half.
            const auto partner = tx::take(x, i ^ reach, {.bounds = tx::Bounds::clip});
            const auto keeps_less = ((i & reach) == 0) == ((i & run) == 0);
            x.assign(tx::where(keeps_less, tx::minimum(x, partner), tx::maximum(x, partner)));
            stages.push_back(x);
        }
    }
    return stages;
}

int main(int argc, char** argv) {
    const tx::Context gpu = tx::Context::headless({.backend = tx::Backend::fragment});
    // Whole numbers, so that every sum is exact in any order.
    const auto x = tx::floor(256.f * tx::random_uniform(gpu, {count}, 6)).evaluate();
    const std::vector<float> values = x.to_vector();

    std::vector<float> totals(count);
    std::partial_sum(values.begin(), values.end(), totals.begin());
    const std::int64_t before = gpu.counters().passes;
    lesson::check(scan(x).to_vector() == totals, "the scan equals std::partial_sum");
    lesson::check(gpu.counters().passes - before == 7, "it took log2(128) = 7 passes");
    lesson::check(tx::inclusive_scan(x).to_vector() == totals, "tx::inclusive_scan agrees");

    std::vector<float> sorted = values;
    std::sort(sorted.begin(), sorted.end());
    const auto stages = bitonic_sort(x);
    lesson::check(stages.back().to_vector() == sorted, "the bitonic sort equals std::sort");
    lesson::check(stages.size() - 1 == 28, "it took 1 + 2 + ... + 7 = 28 passes");
    lesson::check(tx::sort(x).to_vector() == sorted, "tx::sort agrees");

    lesson::Panel rows{{}, count};
    for (const auto& stage : stages)
        for (float value : stage.to_vector()) rows.values.push_back(value / 255);
    lesson::save(argc, argv, {rows}, 6);
    return 0;
}
