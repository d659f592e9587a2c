#include <texelate/som/detail/neighbourhood.hpp>

#include <texelate/array/creation.hpp>
#include <texelate/array/manipulation.hpp>
#include <texelate/core/text.hpp>
#include <texelate/ops/reduce/reductions.hpp>
#include <texelate/som/detail/feed.hpp>
#include <texelate/som/detail/window_sums.hpp>

#include <cmath>

namespace tx::som::detail {
namespace {

/// Every difference between two of 0, step, 2 step and so on.
Array<float> differences(const Context& gpu, int count, int step) {
    const Array<float> places = arange<float>(gpu, 0, count * step, step);
    return expand_dims(places, 1) - places;
}

/// Lazily, the elements `offset` places further along the first axis, times their weight.
Array<float> weighted_from(const Array<float>& x, const Side& side, std::int64_t offset) {
    const std::int64_t cut = (offset + side.places) % side.places;
    const float weight = side.weight(offset);
    return concatenate({slice(x, {{.start = cut}}) * (side.wraps || offset > 0 ? weight : 0),
                        slice(x, {{0, cut}}) * (side.wraps || offset < 0 ? weight : 0)});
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

Array<float> Neighbourhood::smooth(const Array<float>& values, Kernel kernel, double sigma, Pacer& pacer) const {
    if (!std::isfinite(sigma) || sigma <= 0)
        throw ArgumentError(concat("sigma must be finite and above 0, not ", sigma));
    // The kernel is exp(-falloff * separation), up to a distance of `reach`.
    const float falloff = kernel == Kernel::bubble ? 0 : std::min(1 / (8 * sigma * sigma), 1e6);
    // A whole gaussian is 0 in float32 beyond 14 sigma.
    const double reach = std::min(sigma * (kernel == Kernel::bubble         ? 1
                                           : kernel == Kernel::cut_gaussian ? 2
                                                                            : 14),
                                  1e7);
    const double limit = std::floor(4 * reach * reach + 1e-9); // Separations are integers, so tests of this are exact.

    // A matrix of weights takes the fewest passes, but grows with the square of its side. An entry costs about as much
    // as 100 multiply-adds, and so does an element of a pass.
    const std::int64_t nodes = grid_.nodes();
    const std::int64_t width = values.shape()[1];
    const bool whole = kernel == Kernel::gaussian;
    const std::int64_t side = whole ? std::max(grid_.rows, places()) : nodes;
    const std::int64_t lines = width * (nodes / side + 1);
    const double passes =
        whole ? 50 : std::min<double>(reach, std::max(grid_.rows, grid_.cols)) * 2 * places() / grid_.cols;
    if (side * side > kernel_room(gpu_) || (side > 1024 && 1.0 * side * (lines + 100) > 100 * passes * lines))
        return smooth_by_windows(values, falloff, limit, !whole, pacer);
    pacer.before(2.0 * side * side * (lines + 100));
    if (whole) return smooth_by_axes(values, falloff);
    const Array<std::int32_t> all = arange(gpu_, nodes).evaluate();
    const Array<float> apart = separation(expand_dims(all, 1), all);
    return pairwise(where(apart <= limit, exp(apart * -falloff), 0.0f), transpose(values)).evaluate();
}

Array<float> Neighbourhood::at_nodes(const Array<float>& spread) const {
    const Shape shape{grid_.nodes(), spread.size() / grid_.rows / places()};
    if (grid_.lattice == Lattice::rect) return reshape(spread, shape);
    const Array<float> pairs = reshape(spread.evaluate(), {grid_.rows, grid_.cols, 2, shape[1]});
    const Array<std::int32_t> odd = reshape(arange(gpu_, grid_.rows), {grid_.rows, 1, 1}) & 1;
    return reshape(where(odd == 1, at(pairs, 1, 2), at(pairs, 0, 2)), shape);
}

// A gaussian is a product of one factor across and one down, so two small products replace a nodes x nodes one.
Array<float> Neighbourhood::smooth_by_axes(const Array<float>& values, float falloff) const {
    const bool hex = grid_.lattice == Lattice::hex;
    const int rows = grid_.rows;
    const int cols = grid_.cols;
    const std::int64_t width = values.shape()[1];
    const Array<std::int32_t> odd = reshape(arange(gpu_, rows), {rows, 1, 1}) & 1;
    Array<float> planes = transpose(values);
    if (hex) planes = where(odd == arange(gpu_, 2), reshape(planes, {width, rows, cols, 1}), 0.0f);
    const Array<float> along_rows = pairwise(exp(across(differences(gpu_, places(), hex ? 1 : 2)) * -falloff),
                                             reshape(planes, {width * rows, places()}));
    const Array<float> both =
        pairwise(exp(down(differences(gpu_, rows, 1)) * -falloff), reshape(along_rows, {places() * width, rows}));
    return at_nodes(both).evaluate();
}

Array<float> Neighbourhood::smooth_by_windows(const Array<float>& values, double falloff, double limit, bool cut,
                                              Pacer& pacer) const {
    const bool hex = grid_.lattice == Lattice::hex;
    Array<float> spread = reshape(padded(values), {grid_.rows, grid_.cols, 1, -1});
    if (hex) {
        const Array<std::int32_t> odd = reshape(arange(gpu_, grid_.rows), {grid_.rows, 1, 1, 1}) & 1;
        spread = where(odd == reshape(arange(gpu_, 2), {2, 1}), spread, 0.0f);
    }
    spread = reshape(spread, {grid_.rows, places(), -1});

    // The windows slide along the longer side. A unit is the separation of one step.
    const bool tall = grid_.rows > places();
    const auto turned = [](const Array<float>& x) { return transpose(x, {1, 0, 2}).evaluate(); };
    const double inner_unit = !hex ? 4 : tall ? 3 : 1;
    const double outer_unit = !hex ? 4 : tall ? 1 : 3;
    const Side inner{std::max(grid_.rows, places()), grid_.toroid, falloff * inner_unit};
    const Side outer{std::min(grid_.rows, places()), grid_.toroid, falloff * outer_unit};
    const auto steps = [](double squared) { return static_cast<std::int64_t>(std::sqrt(squared)); };
    const std::int64_t inner_reach = steps(limit / inner_unit);
    const std::int64_t outer_reach = outer.ahead(steps(limit / outer_unit));
    WindowSums windows(tall ? turned(spread) : spread.evaluate(), inner, inner_reach, pacer);

    Array<float> sums;
    if (cut) {
        // A disc is a stack of chords. They lengthen from its rim inwards, so each is the last with a little more.
        for (std::int64_t away = outer_reach; away >= 0; --away) {
            const Array<float> chords = windows.within(steps((limit - outer_unit * away * away) / inner_unit));
            const Array<float> more =
                away == 0 ? chords : weighted_from(chords, outer, -away) + weighted_from(chords, outer, away);
            pacer.before_pass(chords.size());
            sums = (sums.has_value() ? sums + more : more).evaluate();
        }
        if (tall) sums = turned(sums);
    } else {
        sums = WindowSums(turned(windows.within(inner_reach)), outer, outer_reach, pacer).within(outer_reach);
        if (!tall) sums = turned(sums);
    }
    return slice(at_nodes(sums), {{}, {0, values.shape()[1]}}).evaluate();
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
    const Array<float> distances = norm(others - expand_dims(nodes, 1), {.axis = 2});
    return reshape(sum(distances, {.axis = 1}) / gpu_.upload(counts), {grid_.rows, grid_.cols});
}

} // namespace tx::som::detail
