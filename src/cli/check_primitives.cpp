// Checks of the kernels that everything else is built on. The bounds are those of docs/numerics.md.
#include "checks.hpp"

#include <algorithm>
#include <numeric>

namespace tx::cli {
namespace {

using std::int64_t;

std::string check_functions(const Context& gpu) {
    const auto bounded = [&](const char* name, const auto& function, double (*right)(double), double ulps, double low,
                             double high) {
        std::vector<float> x = noise(1001, 1);
        for (float& value : x) value = static_cast<float>(low + (high - low) * (value + 1) / 2);
        compare(name, function(gpu.upload(x)), listed(1001, [&](int64_t i) { return right(x[i]); }), ulps * 0x1p-23);
    };
    bounded(
        "1 / x", [](const auto& x) { return 1 / x; }, [](double x) { return 1 / x; }, 0.51, 0.1, 1e3);
    bounded("sqrt", tx::sqrt, std::sqrt, 0.51, 0, 1e6);
    bounded("exp", tx::exp, std::exp, 1, -80, 80);
    bounded("log", tx::log, std::log, 1, 0.5, 2);
    bounded("sin", tx::sin, std::sin, 3, -1e9, 1e9);
    bounded("atan", tx::atan, std::atan, 4, -5, 5);
    bounded("tanh", tx::tanh, std::tanh, 4, -0.01, 3);
    bounded("round", tx::round, std::nearbyint, 0, -4e6, 4e6);
    bounded(
        "pow(x, 7)", [](const auto& x) { return tx::pow(x, 7.f); }, [](double x) { return std::pow(x, 7); }, 4, -9, 9);
    bounded(
        "x % 0.75", [](const auto& x) { return x % 0.75; }, [](double x) { return std::fmod(x, 0.75); }, 0.5, 0, 1e8);
    return "10 elementwise functions keep their error bounds";
}

std::string check_random(const Context& gpu) {
    compare("Philox4x32-10", random_bits(gpu, {1}, 0), {0x6627e8d5});
    return "the generator gives its published first value";
}

std::string check_views(const Context& gpu) {
    const std::vector<float> values = noise(37 * 29, 2);
    const auto x = gpu.upload(values, {37, 29});
    compare("a slice less a column", slice(x, {{.step = -1}}) - slice(x, {{}, {3, 4}}),
            listed(37 * 29, [&](int64_t i) { return values[(36 - i / 29) * 29 + i % 29] - values[i / 29 * 29 + 3]; }));
    const auto places = listed<std::int32_t>(1001, [](int64_t i) { return scrambled(i, 3) % (37 * 29); });
    compare("take", take(x, gpu.upload(places), {.bounds = Bounds::clip}),
            listed(1001, [&](int64_t i) { return values[places[i]]; }));
    return "slices, broadcasts and gathers read the right elements";
}

std::string check_fold(const Context& gpu) {
    // The second is large enough for the compute back end's longer kernels.
    for (const auto& [rows, columns] : {std::pair<int64_t, int64_t>{301, 7}, {1031, 1028}}) {
        const std::vector<float> values = noise(rows * columns, 4);
        const auto x = gpu.upload(values, {rows, columns});
        Numbers across(rows), down(columns);
        double squares = 0;
        for (int64_t i = 0; i < rows * columns; ++i) {
            const double value = values[i];
            across[i / columns] += value;
            down[i % columns] += value;
            squares += value * value;
        }
        const auto size = static_cast<double>(rows * columns);
        const double total = std::accumulate(down.begin(), down.end(), 0.0);
        compare("sums of rows", sum(x, {.axis = 1}), across, 0, 5e-7 * static_cast<double>(columns));
        compare("sums of columns", sum(x, {.axis = 0}), down, 0, 5e-7 * static_cast<double>(rows));
        compare("sum", sum(x), {total}, 0, 5e-7 * size);
        compare("norm", norm(x), {std::sqrt(squares)}, 1e-6);
        compare("var", var(x), {(squares - total * total / size) / size}, 1e-4);
        const auto least = std::ranges::min_element(values);
        compare("min", min(x), {*least});
        compare("argmin", argmin(x).astype<std::int32_t>(), {static_cast<double>(least - values.begin())});
    }
    return "sums along each axis, norms, variances and extremes";
}

std::string check_scan(const Context& gpu) {
    const auto counts = listed<std::int32_t>(70'001, [](int64_t i) { return scrambled(i, 5) % 1000; });
    Numbers running(counts.size());
    std::partial_sum(counts.begin(), counts.end(), running.begin());
    const auto x = gpu.upload(counts);
    compare("running totals", inclusive_scan(x), running);
    Numbers kept;
    std::ranges::copy_if(counts, std::back_inserter(kept), [](int count) { return count > 700; });
    compare("copy_if", copy_if(x, [](auto count) { return count > 700; }), kept);
    return "running totals, and packing the elements that pass a test";
}

std::string check_segments(const Context& gpu) {
    const std::vector<std::int32_t> offsets{0, 0, 1, 6, 300, 301, 9000, 20'001};
    for (const int64_t width : {1, 4}) {
        const std::vector<float> values = noise(20'001 * width, 6);
        const Numbers wanted = listed(7 * width, [&](int64_t i) {
            double total = 0;
            for (int64_t row = offsets[i / width]; row < offsets[i / width + 1]; ++row)
                total += values[row * width + i % width];
            return total;
        });
        compare("segment_sum", segment_sum(gpu.upload(values, {20'001, width}), gpu.upload(offsets)), wanted, 0, 5e-3);
    }
    return "sums of runs of rows, from empty to long";
}

/// The context, and one that takes every job for a large one and so runs the tuned kernels.
std::vector<Context> both_tunings(const Context& gpu) {
    if (gpu.backend() == Backend::fragment) return {gpu};
    return {gpu, with_limits(gpu, {.large_work = 1})};
}

std::string check_sort(const Context& gpu) {
    // The compute back end sorts the shorter by radix in one pass, and the longer by merges or, if large, by radix.
    for (const int64_t count : {301, 10'007}) {
        const auto keys = listed<float>(count, [](int64_t i) { return scrambled(i, 7) % 500; });
        Numbers order = listed(count, [](int64_t i) { return i; });
        std::ranges::stable_sort(order, {}, [&](double i) { return keys[static_cast<std::size_t>(i)]; });
        for (const Context& each : both_tunings(gpu)) compare("argsort", argsort(each.upload(keys)), order);
    }
    return "a stable sort of keys with many ties";
}

std::string check_bisect(const Context& gpu) {
    std::vector<float> sorted = noise(1001, 8);
    std::ranges::sort(sorted);
    const std::vector<float> wanted = noise(2002, 8);
    compare("searchsorted", searchsorted(gpu.upload(sorted), gpu.upload(wanted)),
            listed(2002, [&](int64_t i) { return std::ranges::lower_bound(sorted, wanted[i]) - sorted.begin(); }));
    return "binary searches for present and absent values";
}

std::string check_matmul(const Context& gpu) {
    constexpr int64_t rows = 131, columns = 133, depth = 59;
    const std::vector<float> a = noise(rows * depth, 9), b = noise(columns * depth, 10);
    const Numbers wanted = listed(rows * columns, [&](int64_t i) {
        double total = 0;
        for (int64_t k = 0; k < depth; ++k) total += double{a[i / columns * depth + k]} * b[i % columns * depth + k];
        return total;
    });
    for (const Context& each : both_tunings(gpu))
        compare("a product", pairwise(each.upload(a, {rows, depth}), each.upload(b, {columns, depth})), wanted, 0,
                1e-5);
    return "a matrix product with ragged edges";
}

std::string check_nearest(const Context& gpu) {
    constexpr int64_t rows = 131, nodes = 301, depth = 59;
    // Small whole numbers have exact distances, and ties.
    auto samples = listed<float>(rows * depth, [](int64_t i) { return scrambled(i, 11) % 3; });
    const auto codebook = listed<float>(nodes * depth, [](int64_t i) { return scrambled(i, 12) % 3; });
    samples[5 * depth + 1] = std::nanf("");
    Numbers winners, distances;
    for (int64_t row = 0; row < rows; ++row) {
        const Numbers squares = listed(nodes, [&](int64_t node) {
            double total = 0;
            for (int64_t k = 0; k < depth; ++k)
                if (const double gap = samples[row * depth + k] - codebook[node * depth + k]; !std::isnan(gap))
                    total += gap * gap;
            return total;
        });
        const auto least = std::ranges::min_element(squares);
        winners.push_back(static_cast<double>(least - squares.begin()));
        distances.push_back(std::sqrt(*least));
    }
    for (const Context& each : both_tunings(gpu)) {
        const Nearest found = nearest(each.upload(samples, {rows, depth}), each.upload(codebook, {nodes, depth}));
        compare("the nearest nodes", found.index, winners);
        compare("their distances", found.distance, distances, 1e-6);
    }
    return "nearest nodes, with ties and a missing value";
}

std::string check_som(const Context& gpu) {
    // Three clumps of rows around three nodes in a line. A node moves to the mean of all rows, each weighted by the
    // gaussian of the steps to that row's node.
    const std::vector<float> jitter = noise(300, 13);
    const auto rows = listed<float>(300, [&](int64_t i) { return static_cast<float>(i % 3 * 10) + jitter[i]; });
    const Numbers wanted = listed(3, [&](int64_t node) {
        double total = 0, weights = 0;
        for (int64_t i = 0; i < 300; ++i) {
            const double weight = std::exp(-std::pow(i % 3 - node, 2) / 2);
            total += weight * rows[i];
            weights += weight;
        }
        return total / weights;
    });
    som::Trainer trainer(gpu.upload(rows, {300, 1}), {1, 3}, gpu.upload({0.f, 10.f, 20.f}, {3, 1}));
    trainer.epoch(1);
    compare("the codebook", trainer.codebook(), wanted, 1e-5);
    return "an epoch of a self-organizing map";
}

} // namespace

std::vector<Check> primitive_checks() {
    return {{"functions", check_functions}, {"random", check_random}, {"views", check_views},
            {"fold", check_fold},           {"scan", check_scan},     {"segments", check_segments},
            {"sort", check_sort},           {"bisect", check_bisect}, {"matmul", check_matmul},
            {"nearest", check_nearest},     {"som", check_som}};
}

} // namespace tx::cli
