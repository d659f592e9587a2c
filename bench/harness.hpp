// The input and the clock of texelate-bench-kernels.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <vector>

namespace bench {

/// Element i of the random input with a given seed, uniform in [0, 1).
inline float random_value(std::uint32_t i, std::uint32_t seed) {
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

} // namespace bench
