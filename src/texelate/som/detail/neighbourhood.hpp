// A grid's geometry on the GPU, for smoothing, adjacency and the U-matrix.
#pragma once

#include <texelate/som/detail/pacer.hpp>
#include <texelate/som/trainer.hpp>

namespace tx::som::detail {

/// A kernel: exp(-falloff * s) for a Grid::separation s up to `limit`. By default a node reaches only itself.
struct Reach {
    float falloff = 0;
    float limit = 0;
};

/// The sums of shaders/som/sums.glsl, for a job that is_small.
Array<float> direct_sums(const Grid& grid, Reach reach, const Array<std::int32_t>& labels, const Array<float>& rows,
                         const Array<float>& weights, const Array<float>& origin, std::int64_t columns);

class Neighbourhood {
public:
    Neighbourhood(const Context& gpu, const Grid& grid);

    const Grid& grid() const { return grid_; }
    /// For (nodes, F) values, each node's sum of all rows weighted by the kernel.
    Array<float> smooth(const Array<float>& values, Kernel kernel, double sigma, Pacer& pacer) const;
    /// 1 for each row that has a best node, and a second that is neither adjacent to it nor the same; else 0.
    Array<float> apart(const Array<std::int32_t>& best, const Array<std::int32_t>& second) const;
    /// For (nodes, F) values, each node's mean distance to those adjacent.
    Array<float> umatrix(const Array<float>& nodes) const;

private:
    /// The places along a row. A hex lattice is a rect one of half steps in which every other place is empty.
    int places() const { return grid_.lattice == Lattice::hex ? 2 * grid_.cols : grid_.cols; }
    /// The nodes' values out of (rows, places, F) ones.
    Array<float> at_nodes(const Array<float>& spread) const;

    Array<float> smooth_by_axes(const Array<float>& values, float falloff) const;
    /// `limit` is the greatest separation within the kernel, and `cut` whether the kernel ends there abruptly.
    Array<float> smooth_by_windows(const Array<float>& values, double falloff, double limit, bool cut,
                                   Pacer& pacer) const;

    Context gpu_;
    Grid grid_;
};

} // namespace tx::som::detail
