#include <texelate/som/detail/neighbourhood.hpp>

#include <texelate/array/creation.hpp>
#include <texelate/array/manipulation.hpp>
#include <texelate/core/text.hpp>
#include <texelate/ops/reduce/reductions.hpp>
#include <texelate/som/detail/feed.hpp>
#include <texelate/som/detail/kernels.hpp>
#include <texelate/som/detail/window_sums.hpp>

#include <cmath>
#include <numeric>

namespace tx::som::detail {
namespace {

/// The (nodes, nodes) weights of a kernel.
Array<float> pulls(const Context& gpu, const Grid& grid, Reach reach) {
    return on_grid(gpu, grid, "pulls", 100, {grid.nodes(), grid.nodes()},
                   {{"falloff", reach.falloff}, {"limit", reach.limit}});
}

/// Lazily, the elements `offset` places further along the first axis, times their weight.
Array<float> weighted_from(const Array<float>& x, const Side& side, std::int64_t offset) {
    const std::int64_t cut = (offset + side.places) % side.places;
    const float weight = side.weight(offset);
    return concatenate({slice(x, {{.start = cut}}) * (side.wraps || offset > 0 ? weight : 0),
                        slice(x, {{0, cut}}) * (side.wraps || offset < 0 ? weight : 0)});
}

} // namespace

Array<float> direct_sums(const Grid& grid, Reach reach, const Array<std::int32_t>& labels, const Array<float>& rows,
                         const Array<float>& weights, const Array<float>& origin, std::int64_t columns) {
    return on_grid(rows.context(), grid, "sums", 100 * labels.size(), {grid.nodes(), columns},
                   {{"labels", labels},
                    {"x", rows},
                    {"weights", weights},
                    {"origin", reshape(origin, {-1, origin.shape()[-1]})},
                    {"falloff", reach.falloff},
                    {"limit", reach.limit}});
}

Neighbourhood::Neighbourhood(const Context& gpu, const Grid& grid) : gpu_(gpu), grid_(grid) { grid.check(); }

Array<float> Neighbourhood::apart(const Array<std::int32_t>& best, const Array<std::int32_t>& second) const {
    return on_grid(gpu_, grid_, "apart", 50, best.shape(),
                   {{"best", best}, {"second", second}, {"adjacent", grid_.adjacent_separation()}});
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
    const Reach pull{falloff, static_cast<float>(limit)};
    if (is_small(gpu_, nodes, nodes, width)) {
        std::vector<std::int32_t> all(nodes);
        std::iota(all.begin(), all.end(), 0);
        const auto single = [&](float value) { return gpu_.upload(std::vector{value}, {1, 1}); };
        return direct_sums(grid_, pull, gpu_.upload(all), values, single(1), single(0), width).evaluate();
    }
    return whole ? smooth_by_axes(values, falloff) : pairwise(pulls(gpu_, grid_, pull), transpose(values)).evaluate();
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
    // One step along a line has a separation of 4. On a hex lattice it is 1 across and 3 down.
    const auto line = [&](int length, float step) {
        return pulls(gpu_, {1, length, Lattice::rect, grid_.toroid}, {falloff * step / 4, INFINITY});
    };
    const Array<float> along_rows = pairwise(line(places(), hex ? 1 : 4), reshape(planes, {width * rows, places()}));
    const Array<float> both = pairwise(line(rows, hex ? 3 : 4), reshape(along_rows, {places() * width, rows}));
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
    std::array<std::vector<std::int32_t>, 8> around;
    std::vector<float> shares;
    for (int node = 0; node < grid_.nodes(); ++node) {
        std::vector<int> neighbours = grid_.neighbours(node);
        shares.push_back(neighbours.empty() ? 0 : 1.0 / neighbours.size());
        neighbours.resize(around.size(), node);
        for (std::size_t i = 0; i < around.size(); ++i) around[i].push_back(neighbours[i]);
    }
    // One neighbour at a time, as a gather inside a norm takes several times as long to compile.
    const Array<float> share = gpu_.upload(shares);
    Array<float> heights = gpu_.upload(std::vector<float>(shares.size()));
    for (const std::vector<std::int32_t>& neighbours : around) {
        const Array<float> others = take(nodes, gpu_.upload(neighbours), {0, Bounds::clip}).evaluate();
        heights = (heights + share * norm(others - nodes, {.axis = 1})).evaluate();
    }
    return reshape(heights, {grid_.rows, grid_.cols});
}

} // namespace tx::som::detail
