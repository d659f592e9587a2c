// A gaussian kernel that spans many nodes is close to a matrix of low rank. So the smoothed sums at all the nodes
// follow from those on a coarse subgrid, by interpolating along each axis.
#include <texelate/som/detail/shortcut.hpp>

#include <texelate/array/creation.hpp>
#include <texelate/array/manipulation.hpp>
#include <texelate/ops/reduce/reductions.hpp>

#include <cmath>

namespace tx::som::detail {
namespace {

using tx::detail::SmoothNodes;

/// Newton's form of interpolation along one axis: the k-th curve is zero at the knots before the k-th.
struct Curves {
    std::vector<std::int32_t> knots;
    /// Each holds a value for every place.
    std::vector<std::vector<double>> values;

    std::int64_t size() const { return std::ssize(knots); }
};

/// Cholesky's factorisation of the kernel, each step at the place that is worst served so far, until the rest is too
/// small to matter and the curves are a multiple of `step`. It gives none if that takes too many.
Curves curves_for(int places, double sigma, std::int64_t step) {
    Curves curves;
    std::vector<double> rest(places, 1);
    for (;;) {
        const auto knot = static_cast<int>(std::ranges::max_element(rest) - rest.begin());
        if (rest[knot] <= 1e-4 && curves.size() % step == 0) return curves;
        if (curves.size() == SmoothNodes::most_terms) return {};
        // Past rounding error there is nothing left to learn, and curves of zeros fill up the multiple.
        const double unit = rest[knot] > 1e-9 ? 1 / std::sqrt(rest[knot]) : 0;
        std::vector<double> curve(places);
        for (int i = 0; i < places; ++i) {
            double value = std::exp(-0.5 * (i - knot) / sigma * (i - knot) / sigma);
            for (const std::vector<double>& earlier : curves.values) value -= earlier[i] * earlier[knot];
            curve[i] = value * unit;
            rest[i] -= curve[i] * curve[i];
        }
        curves.knots.push_back(knot);
        curves.values.push_back(std::move(curve));
    }
}

/// The curves as columns.
Array<float> as_matrix(const Context& gpu, const Curves& curves) {
    std::vector<float> matrix;
    for (std::size_t place = 0; place < curves.values[0].size(); ++place)
        for (const std::vector<double>& curve : curves.values) matrix.push_back(static_cast<float>(curve[place]));
    return gpu.upload(matrix, {std::ssize(curves.values[0]), curves.size()});
}

/// The matrix that turns values at the knots into the curves' coefficients, by forward substitution.
Array<float> as_solver(const Context& gpu, const Curves& curves) {
    const std::int64_t size = curves.size();
    std::vector<double> inverse(size * size);
    for (std::int64_t k = 0; k < size && curves.values[k][curves.knots[k]] > 0; ++k) {
        for (std::int64_t column = 0; column <= k; ++column) {
            double value = column == k ? 1 : 0;
            for (std::int64_t i = column; i < k; ++i)
                value -= curves.values[i][curves.knots[k]] * inverse[i * size + column];
            inverse[k * size + column] = value / curves.values[k][curves.knots[k]];
        }
    }
    return gpu.upload(inverse, {size, size});
}

} // namespace

std::optional<SmoothNodes> shortcut(const Net& net, std::int64_t rows) {
    const Grid& grid = net.neighbourhood.grid();
    const Context gpu = net.nodes.context();
    const auto direct = static_cast<double>(net.nodes.size());
    const auto large = static_cast<double>(gpu.limits().large_work);
    if (!net.smoothing || net.gaps || net.metric != Metric::euclidean || net.kernel != Kernel::gaussian ||
        grid.lattice != Lattice::rect || grid.toroid || direct * static_cast<double>(rows) < large)
        return std::nullopt;

    // Each row of the grid may add a direct distance to a search, and the loop limit has room for one in twelve.
    if (grid.cols < 12) return std::nullopt;

    const Curves down = curves_for(grid.rows, net.smoothing->sigma, 1);
    const Curves across = curves_for(grid.cols, net.smoothing->sigma, 4);
    const std::int64_t terms = down.size() * across.size();
    // In multiply-adds a row, weighted by how each kernel's speed compares with the direct screen's.
    const std::int64_t cost =
        round_up(terms, gpu.backend() == Backend::compute ? 128 : 4) * net.nodes.shape()[1] * 3 / 2 +
        3 * (grid.rows * terms + grid.nodes() * (across.size() + 8));
    if (terms == 0 || (direct - static_cast<double>(cost)) * static_cast<double>(rows) < large ||
        !SmoothNodes::fits(net.nodes, terms))
        return std::nullopt;

    std::vector<std::int32_t> subgrid;
    for (const int row : down.knots)
        for (const int column : across.knots) subgrid.push_back(row * grid.cols + column);
    const Array<float> weights = maximum(net.smoothing->weights / max(net.smoothing->weights), 1e-8f).evaluate();
    const Array<float> sums =
        take((net.nodes - net.centre) * weights, gpu.upload(subgrid, {down.size(), across.size()}), {0, Bounds::clip});
    const Array<float> coefficients = tx::detail::blend(as_solver(gpu, down), as_solver(gpu, across), sums.evaluate());
    // With a looser blend there are so many near ties that the direct screen is quicker.
    return SmoothNodes(
        {net.nodes, net.centre, 1 / weights, as_matrix(gpu, down), as_matrix(gpu, across), coefficients.evaluate()},
        2e-4);
}

} // namespace tx::som::detail
