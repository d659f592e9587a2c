#include <texelate/som/detail/neighbourhood.hpp>

#include <texelate/array/creation.hpp>
#include <texelate/array/manipulation.hpp>
#include <texelate/array/reductions.hpp>
#include <texelate/core/text.hpp>

#include <cmath>

namespace tx::som::detail {
namespace {

/// The most elements of a kernel matrix that may exist at once.
std::int64_t kernel_room(const Context& gpu) { return std::min<std::int64_t>(1 << 24, gpu.limits().memory_bytes / 64); }

/// Every difference between two of 0, step, 2 step and so on.
Array<float> differences(const Context& gpu, int count, int step) {
    const Array<float> places = arange<float>(gpu, 0, count * step, step);
    return expand_dims(places, 1) - places;
}

} // namespace

Neighbourhood::Neighbourhood(const Context& gpu, const Grid& grid) : gpu_(gpu), grid_(grid) {
    grid.check();
    std::vector<float> x;
    std::vector<float> y;
    for (int node = 0; node < grid.nodes(); ++node) {
        const int row = node / grid.cols;
        x.push_back(2 * grid.position(node)[0]);
        y.push_back(row);
    }
    x_ = gpu.upload(x);
    y_ = gpu.upload(y);
}

// A flat map is a toroid too wide to go round, so both use the same shaders.
Array<float> Neighbourhood::across(const Array<float>& half_steps) const {
    const Array<float> direct = abs(half_steps);
    return square(minimum(direct, (grid_.toroid ? 2.0 : 4.0) * grid_.cols - direct));
}

Array<float> Neighbourhood::down(const Array<float>& rows) const {
    const Array<float> direct = abs(rows);
    return square(minimum(direct, (grid_.toroid ? 1.0 : 2.0) * grid_.rows - direct)) *
           (grid_.lattice == Lattice::hex ? 3.0f : 4.0f);
}

Array<float> Neighbourhood::separation(const Array<std::int32_t>& a, const Array<std::int32_t>& b) const {
    const TakeOptions clipped{.bounds = Bounds::clip};
    return across(take(x_, a, clipped) - take(x_, b, clipped)) + down(take(y_, a, clipped) - take(y_, b, clipped));
}

Array<bool> Neighbourhood::adjacent(const Array<std::int32_t>& a, const Array<std::int32_t>& b) const {
    return separation(a, b) <= grid_.adjacent_separation();
}

Array<float> Neighbourhood::smooth(const Array<float>& values, Kernel kernel, double sigma) const {
    if (!std::isfinite(sigma) || sigma <= 0)
        throw ArgumentError(concat("sigma must be finite and above 0, not ", sigma));
    // The kernel is exp(-falloff * separation), up to a distance of `reach`.
    const float falloff = kernel == Kernel::bubble ? 0 : std::min(1 / (8 * sigma * sigma), 1e6);
    const std::int64_t side = std::max(grid_.rows, grid_.lattice == Lattice::hex ? 2 * grid_.cols : grid_.cols);
    if (kernel == Kernel::gaussian && side * side <= kernel_room(gpu_)) return smooth_by_axes(values, falloff);
    // A whole gaussian is 0 in float32 beyond 14 sigma.
    const double reach = sigma * (kernel == Kernel::bubble ? 1 : kernel == Kernel::cut_gaussian ? 2 : 14);
    return smooth_by_blocks(values, falloff, std::min(reach, 1e7));
}

// A gaussian is a product of one factor across and one down, so two small products replace a nodes x nodes one.
// A hex lattice is a rect one of half steps in which every other place is empty.
Array<float> Neighbourhood::smooth_by_axes(const Array<float>& values, float falloff) const {
    const bool hex = grid_.lattice == Lattice::hex;
    const int rows = grid_.rows;
    const int cols = grid_.cols;
    const int places = hex ? 2 * cols : cols;
    const std::int64_t width = values.shape()[1];
    const Array<std::int32_t> odd = reshape(arange(gpu_, rows), {rows, 1, 1}) & 1;
    Array<float> planes = transpose(values);
    if (hex) planes = where(odd == arange(gpu_, 2), reshape(planes, {width, rows, cols, 1}), 0.0f);
    const Array<float> along_rows = pairwise(exp(across(differences(gpu_, places, hex ? 1 : 2)) * -falloff),
                                             reshape(planes, {width * rows, places}));
    Array<float> both =
        pairwise(exp(down(differences(gpu_, rows, 1)) * -falloff), reshape(along_rows, {places * width, rows}));
    if (hex) {
        const Array<float> pairs = reshape(both.evaluate(), {rows, cols, 2, width});
        both = where(odd == 1, at(pairs, 1, 2), at(pairs, 0, 2));
    }
    return reshape(both, values.shape()).evaluate();
}

// The kernel matrix is made for a block of nodes at a time, and only for the band of nodes within their reach.
Array<float> Neighbourhood::smooth_by_blocks(const Array<float>& values, float falloff, double reach) const {
    const std::int64_t nodes = grid_.nodes();
    const float limit = std::floor(4 * reach * reach + 1e-9); // Separations are integers, so this test is exact.
    const auto rows_away = static_cast<std::int64_t>(std::sqrt(limit / (grid_.lattice == Lattice::hex ? 3.0 : 4.0)));
    const std::int64_t margin = grid_.rows == 1 ? static_cast<std::int64_t>(reach) + 1 : (rows_away + 1) * grid_.cols;
    const std::int64_t most = std::clamp<std::int64_t>(2 * margin, 512, 4096);
    const std::int64_t step = std::clamp<std::int64_t>(kernel_room(gpu_) / std::min(nodes, most + 2 * margin), 1, most);
    std::vector<Array<float>> parts;
    for (std::int64_t first = 0; first < nodes; first += step) {
        const std::int64_t end = std::min(first + step, nodes);
        const std::int64_t low = grid_.toroid ? first - margin : std::max<std::int64_t>(first - margin, 0);
        const std::int64_t high = grid_.toroid ? end + margin : std::min(end + margin, nodes);
        const std::int64_t from = high - low >= nodes ? 0 : low + nodes;
        const Array<std::int32_t> band = (arange(gpu_, from, from + std::min(high - low, nodes)) % nodes).evaluate();
        const Array<float> apart = separation(expand_dims(arange(gpu_, first, end), 1), band);
        const Array<float> kernel = where(apart <= limit, exp(apart * -falloff), 0.0f);
        parts.push_back(pairwise(kernel, transpose(take(values, band, {0, Bounds::clip}))).evaluate());
    }
    return parts.size() == 1 ? parts[0] : concatenate(parts).evaluate();
}

Array<float> Neighbourhood::umatrix(const Array<float>& nodes) const {
    // A node stands in for the neighbours that it lacks, which adds nothing to the sum.
    std::vector<std::int32_t> around;
    std::vector<float> counts;
    for (int node = 0; node < grid_.nodes(); ++node) {
        std::vector<int> neighbours = grid_.neighbours(node);
        counts.push_back(std::max<std::size_t>(neighbours.size(), 1));
        neighbours.resize(8, node);
        around.insert(around.end(), neighbours.begin(), neighbours.end());
    }
    const Array<float> others = take(nodes, gpu_.upload(around, {grid_.nodes(), 8}), {0, Bounds::clip});
    const Array<float> distances = sqrt(sum(square(others - expand_dims(nodes, 1)), {.axis = 2}));
    return reshape(sum(distances, {.axis = 1}) / gpu_.upload(counts), {grid_.rows, grid_.cols});
}

} // namespace tx::som::detail
