// A quicker search among nodes that vary smoothly over a grid. It is not part of the public API.
#pragma once

#include <texelate/ops/nearest/nearest.hpp>

namespace tx::detail {

/// For values (m, n, F), down (M, m) and across (N, n), the (M, N, F) array whose element [r, c] is the sum of
/// down[r, i] * across[c, j] * values[i, j].
Array<float> blend(const Array<float>& down, const Array<float>& across, const Array<float>& values);

/// Nodes that are close to centre + scale * blend(down, across, terms). How close is measured and not trusted, so poor
/// terms can cost time but never a winner.
class SmoothNodes {
public:
    struct Parts {
        /// (rows * columns, D) and (D,), with D a multiple of 4.
        Array<float> nodes;
        Array<float> centre;
        /// (rows * columns, 1), from 1 to 1e8.
        Array<float> scale;
        /// (rows, m), (columns, n) and (m, n, D), with n a multiple of 4.
        Array<float> down;
        Array<float> across;
        Array<float> terms;
    };

    /// The most that m and n may be, as an invocation keeps four rows of terms in its registers.
    static constexpr std::int64_t most_terms = 48;
    /// Whether a search of these nodes, through so many terms in all, is within the device's limits.
    static bool fits(const Array<float>& nodes, std::int64_t terms);

    /// `tolerance` is how far the blend may be from a node, as a share of the farthest node's distance from the centre.
    SmoothNodes(Parts parts, double tolerance);

    /// As tx::nearest with the Euclidean metric, or nothing if the blend is not close enough. The first call waits for
    /// the GPU to say which.
    std::optional<Nearest> nearest(const Array<float>& samples);

private:
    Parts parts_;
    /// These are as plan::Interpolation and plan::NearestJob take them.
    Array<float> down_;
    Array<float> bias_;
    Array<float> factor_;
    Array<float> drift_;
    Array<float> reach_;
    /// 1 if the blend is close enough, on the GPU and then on the host.
    Array<std::int32_t> close_;
    std::optional<std::int32_t> verdict_;
};

} // namespace tx::detail
