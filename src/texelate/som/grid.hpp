// The geometry of a map, which training, metrics and pictures share.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace tx::som {

/// On a hex lattice odd rows sit half a step to the right, and rows are sqrt(3)/2 apart.
enum class Lattice { rect, hex };

/// Where the nodes sit. Node `row * cols + col` is one step from the next in its row.
struct Grid {
    int rows = 0;
    int cols = 0;
    Lattice lattice = Lattice::rect;
    /// Joins opposite edges; a hex toroid needs an even number of rows.
    bool toroid = false;

    int nodes() const { return rows * cols; }
    /// Throws an ArgumentError or a LimitError unless a map can have this shape.
    void check() const;
    /// A node's x and y.
    std::array<double, 2> position(int node) const;
    /// Four times the squared distance between two nodes, which is an integer on both lattices.
    std::int64_t separation(int a, int b) const;
    /// The greatest separation of adjacent nodes.
    int adjacent_separation() const { return lattice == Lattice::hex ? 4 : 8; }
    /// The nodes adjacent to one, in order: up to 8 on rect and 6 on hex.
    std::vector<int> neighbours(int node) const;

    bool operator==(const Grid&) const = default;
};

} // namespace tx::som
