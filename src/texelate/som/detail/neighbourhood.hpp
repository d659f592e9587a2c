// A grid's geometry on the GPU, for smoothing, adjacency and the U-matrix.
#pragma once

#include <texelate/som/detail/pacer.hpp>
#include <texelate/som/trainer.hpp>

namespace tx::som::detail {

class Neighbourhood {
public:
    Neighbourhood(const Context& gpu, const Grid& grid);

    const Grid& grid() const { return grid_; }
    /// For (nodes, F) values, each node's sum of all rows weighted by the kernel.
    Array<float> smooth(const Array<float>& values, Kernel kernel, double sigma, Pacer& pacer) const;
    /// Whether the nodes a and b are adjacent, or the same.
    Array<bool> adjacent(const Array<std::int32_t>& a, const Array<std::int32_t>& b) const;
    /// For (nodes, F) values, each node's mean distance to those adjacent.
    Array<float> umatrix(const Array<float>& nodes) const;

private:
    /// The two parts of Grid::separation, for differences in half steps and in rows.
    Array<float> across(const Array<float>& half_steps) const;
    Array<float> down(const Array<float>& rows) const;
    Array<float> separation(const Array<std::int32_t>& a, const Array<std::int32_t>& b) const;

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
    /// Each node's position in half steps and in rows.
    Array<float> x_;
    Array<float> y_;
};

} // namespace tx::som::detail
