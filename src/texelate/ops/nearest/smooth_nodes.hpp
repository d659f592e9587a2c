// The screen and recheck for nodes that vary smoothly over a grid, which som/shortcut.cpp prepares. It is not part of
// the public API.
#pragma once

#include <texelate/ops/nearest/nearest.hpp>

namespace tx::detail {

/// Nodes whose differences from a centre are close to multiples of blends of m x n terms.
struct SmoothNodes {
    /// The most that m and n may be, as an invocation keeps four rows of terms in its registers.
    static constexpr std::int64_t most_terms = 48;
    /// The features that the samples' products with the terms sum without compensation.
    static constexpr std::int64_t plain_run = 128;
    /// Whether a search of these nodes, through so many terms in all, is within the device's limits.
    static bool fits(const Array<float>& nodes, std::int64_t terms);

    /// (rows * columns, D), (D,) and (m * n, D), with n and D multiples of 4.
    Array<float> nodes, centre, terms;
    /// The shares of the terms, (m, R) and (columns, n), where R is the grid's rows rounded up to a multiple of 4.
    Array<float> down{}, across{};
    /// (columns, R) each: a score is bias + factor * blend. The other two are as plan::NearestJob takes them.
    Array<float> bias{}, factor{}, drift{}, reach{};
    /// 1 if the blend is close enough, on the GPU and then on the host.
    Array<std::int32_t> close{};
    std::optional<std::int32_t> verdict{};

    /// The most samples that one search may have.
    std::int64_t most_samples() const;
    /// The products of the centred samples with the terms.
    AnyArray products(const Array<float>& samples) const;
    /// As tx::nearest with the Euclidean metric, or nothing if the blend is not close enough. The first call waits for
    /// the GPU to say which.
    std::optional<Nearest> nearest(const Array<float>& samples);
};

} // namespace tx::detail
