#include <texelate/som/grid.hpp>

#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>

#include <algorithm>
#include <cmath>

namespace tx::som {

void Grid::check() const {
    constexpr std::int64_t most_nodes = 1 << 22; // Positions in half steps stay exact in float32.
    if (rows < 1 || cols < 1)
        throw ArgumentError(concat("a map needs at least one row and one column, not ", rows, " x ", cols));
    if (std::int64_t{rows} * cols > most_nodes)
        throw LimitError(concat("a map of ", rows, " x ", cols, " nodes is over the limit of ", most_nodes, " nodes"));
    if (toroid && lattice == Lattice::hex && rows % 2 != 0)
        throw ArgumentError(concat("a hex toroid needs an even number of rows, not ", rows));
}

std::array<double, 2> Grid::position(int node) const {
    const int row = node / cols;
    const double col = node % cols;
    if (lattice == Lattice::rect) return {col, static_cast<double>(row)};
    return {col + 0.5 * (row % 2), row * std::sqrt(0.75)};
}

std::int64_t Grid::separation(int a, int b) const {
    std::int64_t across = std::llround(2 * std::abs(position(a)[0] - position(b)[0]));
    std::int64_t down = std::abs(a / cols - b / cols);
    if (toroid) {
        across = std::min(across, 2 * cols - across);
        down = std::min(down, rows - down);
    }
    return across * across + (lattice == Lattice::hex ? 3 : 4) * down * down;
}

std::vector<int> Grid::neighbours(int node) const {
    std::vector<int> found;
    for (int row = node / cols - 1; row <= node / cols + 1; ++row) {
        for (int col = node % cols - 1; col <= node % cols + 1; ++col) {
            const int other = (row + rows) % rows * cols + (col + cols) % cols;
            if (other != node && separation(node, other) <= adjacent_separation()) found.push_back(other);
        }
    }
    // On a narrow map one node can be reached from both sides.
    std::sort(found.begin(), found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
}

} // namespace tx::som
