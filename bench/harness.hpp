// What the C++ and CUDA benchmarks share. Each prints one line of JSON a job, for run.py to compare.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

#ifdef __CUDACC__
#define BENCH_ANYWHERE __host__ __device__
#else
#define BENCH_ANYWHERE
#endif

namespace bench {

/// Element i of the random input with a given seed, uniform in [0, 1). Every tool makes the same numbers.
BENCH_ANYWHERE inline float random_value(std::uint32_t i, std::uint32_t seed) {
    std::uint32_t x = i + seed * 0x9e3779b9u;
    x = (x ^ x >> 16) * 0x7feb352du;
    x = (x ^ x >> 15) * 0x846ca68bu;
    return static_cast<float>((x ^ x >> 16) >> 8) * 0x1p-24f;
}

/// The median seconds of a call, after warming up: at least 3 runs, and as many as 200 if they fit in 0.4 s.
template <class F> double median_seconds(const F& call) {
    using Clock = std::chrono::steady_clock;
    call();
    // A GPU's clock drops while the first call compiles, and the host's heap takes a few calls to settle.
    for (const auto start = Clock::now(); Clock::now() - start < std::chrono::milliseconds(300);) call();
    std::vector<double> times;
    for (double total = 0; times.size() < 3 || (total < 0.4 && times.size() < 200); total += times.back()) {
        const auto start = Clock::now();
        call();
        times.push_back(std::chrono::duration<double>(Clock::now() - start).count());
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

/// `value` sums up the result, so that tools can be checked against one another.
inline void report(const std::string& tool, const std::string& job, double seconds, double value) {
    std::printf("{\"tool\": \"%s\", \"job\": \"%s\", \"seconds\": %.6g, \"value\": %.12g}\n", tool.c_str(), job.c_str(),
                seconds, value);
    std::fflush(stdout);
}

/// The words of a job such as "sum:28": its name, and then its sizes.
struct Job {
    explicit Job(const std::string& given) : text(given), name(given.substr(0, given.find(':'))) {
        for (std::size_t at = given.find(':'); at != std::string::npos; at = given.find(':', at + 1))
            sizes.push_back(std::stoll(given.substr(at + 1)));
    }

    std::string text;
    std::string name;
    std::vector<std::int64_t> sizes;
};

} // namespace bench
