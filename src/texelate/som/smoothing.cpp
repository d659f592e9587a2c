// Smoothing sums over the grid: by matrix products, or on a large map by windows that slide along its sides.
#include <texelate/som/detail/batch.hpp>

#include <texelate/array/creation.hpp>
#include <texelate/core/text.hpp>
#include <texelate/ops/reduce/reductions.hpp>
#include <texelate/ops/scan/scan.hpp>

#include <cmath>
#include <numbers>

namespace tx::som::detail {
namespace {

/// A hex lattice is a rect one of half steps, in which every other place is empty. This is one of its two directions.
struct Side {
    std::int64_t places;
    /// The separation of one step.
    int unit;
    bool wraps;
    /// How many stretches of memory run this way, one after another.
    std::int64_t lines;

    /// The most steps ahead within a separation. In a ring, a window meets no place twice.
    std::int64_t steps(double separation) const {
        return std::min<std::int64_t>(std::sqrt(separation / unit), wraps ? places / 2 : places - 1);
    }
};

/// The weights between the nodes of a grid, in rows of some width.
Array<float> pulls(const Net& net, const Grid& grid, Reach reach, std::int64_t width) {
    Call call =
        net.call("pulls").with("rows", grid.rows).with("cols", grid.cols).with("hex", grid.lattice == Lattice::hex);
    return call.with("falloff", reach.falloff).with("limit", reach.limit).run({grid.nodes(), width}, 100);
}

// The weighted sums within `reach` steps along the middle axis of (lines, places, F) values. Two ideas make the cost
// the same for any reach.
// A gaussian of i - j is the integral over m of the product of two narrower ones, of i - m and j - m. With knots m half
// a sigma apart, the plain sum gives that integral to 1e-8 of itself, far out in the tails too.
// Where the window has sharp ends, the places are cut into blocks as long as it is. A window is then the end of one
// block and the start of the next, and both are running sums.
Array<float> by_blocks(Net& net, const Array<float>& values, const Side& side, double falloff, std::int64_t reach) {
    const Context& gpu = net.gpu;
    const std::int64_t back = side.wraps ? std::min(reach, (side.places - 1) / 2) : reach;
    const std::int64_t span = back + reach;
    const std::int64_t block = std::min(span, side.places);
    const std::int64_t blocks = ceil_div(side.places, block);
    const Array<float> lines = reshape(transpose(values, {0, 2, 1}), {-1, side.places});
    // Each row holds all that the windows of one block cover. A line is a ring in which nothing counts beyond the ends.
    const Array<std::int32_t> offsets = arange(gpu, -back, block + reach);
    const Array<std::int32_t> places = expand_dims(arange(gpu, blocks) * block, 1) + offsets;
    const Array<bool> inside = (places >= 0 && places < side.places) || side.wraps;
    const Array<float> sources =
        reshape(where(inside, take(lines, places, {1, Bounds::wrap}), 0.0f).evaluate(), {-1, span + block});

    const bool level = falloff * static_cast<double>(span * span) < 1e-8;
    const double spacing = level ? 0 : std::sqrt(0.125 / falloff);
    const double first_knot = -0.5 * static_cast<double>(back) - 6 * spacing;
    const std::int64_t covered = block + span / 2;
    const std::int64_t knots = level ? 1 : std::llround(static_cast<double>(covered) / spacing) + 14;
    const double beyond = side.wraps ? reach : reach + 1;
    const bool sharp = beyond < side.places && std::exp(-falloff * beyond * beyond) > 1e-37;

    const std::int64_t knot_size = sharp ? sources.size() : span + block + sources.shape()[0];
    const std::int64_t step = std::max<std::int64_t>(net.room() / 4 / knot_size, 1);
    Array<float> sums = zeros(gpu, {sources.shape()[0], block});
    for (std::int64_t first = 0; first < knots; first += step) {
        const std::int64_t count = std::min(step, knots - first);
        net.before_pass(4 * count * knot_size);
        const Array<float> centres = expand_dims(arange<float>(gpu, first, first + count) * spacing + first_knot, 1);
        const Array<float> curves =
            exp(square(offsets.astype<float>() - centres) * (level ? 0 : -2 * falloff)).evaluate();
        const Array<float> own = slice(curves, {{}, {back, back + block}});
        if (sharp) {
            const Array<float> terms = expand_dims(sources, 1) * curves;
            const Array<float> ends = cumsum(slice(terms, {{}, {}, {.start = span - 1, .step = -1}}), 2).evaluate();
            const Array<float> starts = cumsum(slice(terms, {{}, {}, {.start = span}}), 2).evaluate();
            const Array<float> windows = slice(slice(ends, {{}, {}, {.step = -1}}), {{}, {}, {0, block}}) + starts;
            sums = (sums + sum(windows * own, {.axis = 1})).evaluate();
        } else {
            sums = (sums + pairwise(pairwise(sources, curves), transpose(own))).evaluate();
        }
    }
    const Array<float> whole = reshape(sums, {values.shape()[0], values.shape()[2], blocks * block});
    const double unit = level ? 1 : 1 / std::sqrt(2 * std::numbers::pi);
    return (transpose(slice(whole, {{}, {}, {0, side.places}}), {0, 2, 1}) * unit).evaluate();
}

/// What window.glsl does, one step at a time, for (lines, places, F) values in more pages than a kernel can read.
Array<float> by_shifts(Net& net, Array<float> sums, const Array<float>& values, const Side& side, double falloff,
                       std::int64_t least, std::int64_t most) {
    const auto from = [&](std::int64_t offset) {
        const Array<std::int32_t> places = expand_dims(arange(net.gpu, offset, offset + side.places), 1);
        return where((places >= 0 && places < side.places) || side.wraps, roll(values, -offset, 1), 0.0f);
    };
    sums = sums.has_value() ? reshape(sums, values.shape()) : zeros(net.gpu, values.shape());
    for (std::int64_t steps = least; steps <= most; ++steps) {
        const bool one_place = steps == 0 || (side.wraps && 2 * steps == side.places);
        const Array<float> pair = one_place ? from(steps) : from(steps) + from(-steps);
        net.before_pass(3 * values.size());
        sums = (sums + pair * std::exp(-falloff * static_cast<double>(steps * steps))).evaluate();
    }
    return sums;
}

/// Nothing is subtracted here, so a huge value spoils no sum that it is not a part of.
Array<float> by_windows(Net& net, const Array<float>& spread, const Side& down, const Side& across, Reach reach) {
    // Adds to the sums, if there are any, the values from `least` to `most` steps away along a side.
    const auto widen = [&](const Array<float>& sums, const Array<float>& values, const Side& side, std::int64_t least,
                           std::int64_t most) {
        const float falloff = reach.falloff * side.unit;
        if (values.size() > net.readable())
            return by_shifts(net, sums, reshape(values, {side.lines, side.places, -1}), side, falloff, least, most);
        const Shape shape{side.lines * side.places, values.size() / side.lines / side.places};
        Call call = net.call("window").with_rows("x", reshape(values, shape)).with("places", side.places);
        call.with("falloff", falloff).with("least", least).with("most", most);
        if (sums.has_value()) call.with_rows("earlier", reshape(sums, shape));
        net.before_pass(values.size() * (1 + (most - least) / 2));
        return call.run({side.lines, side.places, shape[1] / 4}, 100 * (most - least + 1)).evaluate();
    };
    // The sums within `most` steps, given those within `done`. A window much wider than the last is made afresh, if
    // there is memory for the dozen copies of the values that this takes.
    const auto within = [&](Array<float> sums, const Array<float>& values, const Side& side, std::int64_t done,
                            std::int64_t most) {
        if (most - done > 48 && values.size() <= net.gpu.limits().memory_bytes / 128)
            return by_blocks(net, reshape(values, {side.lines, side.places, -1}), side, 1.0 * reach.falloff * side.unit,
                             most);
        for (; done < most; done += 256) sums = widen(sums, values, side, done + 1, std::min(done + 256, most));
        return sums;
    };
    const auto& [outer, inner] = std::minmax(down, across, [](auto& a, auto& b) { return a.places < b.places; });
    if (net.kernel == Kernel::gaussian)
        return within({}, within({}, spread, inner, -1, inner.steps(reach.limit)), outer, -1, outer.steps(reach.limit));

    // A disc is a stack of chords along the longer side. From its rim inwards, each is the last with a little more.
    Array<float> sums, chords;
    for (std::int64_t away = outer.steps(reach.limit), done = -1; away >= 0; --away) {
        const std::int64_t most = inner.steps(reach.limit - 1.0 * outer.unit * away * away);
        chords = within(chords, spread, inner, std::exchange(done, most), most);
        sums = widen(sums, chords, outer, away, away);
    }
    return sums;
}

/// Sets the net's node_at, which is padded both ways and has -1 at an empty place, and its place_of.
void lay_out(Net& net, int places) {
    const Grid& grid = net.grid;
    const Shape shape{padded_width(grid.rows), padded_width(places)};
    std::vector<std::int32_t> node_at(shape.size(), -1), place_of;
    for (int node = 0; node < grid.nodes(); ++node) {
        const int row = node / grid.cols;
        const int place = static_cast<int>(grid.position(node)[0] * places / grid.cols);
        node_at[row * shape[1] + place] = node;
        place_of.push_back(row * places + place);
    }
    net.node_at = net.gpu.upload(node_at, shape);
    net.place_of = net.gpu.upload(place_of);
}

/// For down (M, m), across (N, n) and planes (F, m * n), the (M * N, F) matrix whose element [r * N + c, f] is the sum
/// of down[r, i] * across[c, j] * planes[f, i * n + j]. It makes no copy if m, n and F are multiples of 4.
Array<float> blend(const Array<float>& down, const Array<float>& across, const Array<float>& planes) {
    const Array<float> along_rows = pairwise(across, reshape(planes, {-1, across.shape()[1]}));
    return reshape(pairwise(down, reshape(along_rows, {-1, down.shape()[1]})), {-1, planes.shape()[0]});
}

} // namespace

Reach reach_of(Kernel kernel, double sigma) {
    if (!std::isfinite(sigma) || sigma <= 0)
        throw ArgumentError(concat("sigma must be finite and above 0, not ", sigma));
    // A whole gaussian is 0 in float32 beyond 14 sigma.
    const double sigmas = kernel == Kernel::bubble ? 1 : kernel == Kernel::cut_gaussian ? 2 : 14;
    const double radius = std::min(sigma * sigmas, 1e7);
    const float falloff = kernel == Kernel::bubble ? 0 : std::min(1 / (8 * sigma * sigma), 1e6);
    return {falloff, std::floor(4 * radius * radius + 1e-9)}; // Separations are integers, so tests of this are exact.
}

Array<float> smooth(Net& net, const Array<float>& values, Reach reach, std::int64_t wanted) {
    const Grid& grid = net.grid;
    const bool hex = grid.lattice == Lattice::hex;
    const Side down{grid.rows, hex ? 3 : 4, grid.toroid, 1};
    const Side across{hex ? 2 * grid.cols : grid.cols, hex ? 1 : 4, grid.toroid, grid.rows};
    const std::int64_t nodes = grid.nodes();
    const std::int64_t width = values.shape()[1];
    const std::int64_t size = down.places * across.places * width;
    const bool crowded = size > net.readable();

    // A matrix of weights takes the fewest passes, but grows with the square of its side. An entry costs about as much
    // as 100 multiply-adds, and so does an element of a pass.
    const bool whole = net.kernel == Kernel::gaussian;
    const std::int64_t side = whole ? std::max(down.places, across.places) : nodes;
    const std::int64_t lines = wanted * (nodes / side + 1);
    const double radius = std::min<double>(std::sqrt(reach.limit) / 2, std::max(grid.rows, grid.cols));
    const double passes = whole ? 50 : radius * (hex ? 4 : 2);
    const bool windows = side * side > net.room() || (crowded && !whole) ||
                         (side > 1024 && 1.0 * side * (lines + 100) > 100 * passes * lines);

    // No column depends on another, so half go at a time if a kernel cannot read them all, or their copies may not fit.
    if (width > 4 && (crowded || size > net.gpu.limits().memory_bytes / (windows ? 64 : 20))) {
        const std::int64_t half = width / 8 * 4;
        const Array<float> left = smooth(net, slice(values, {{}, {0, half}}), reach, half);
        return concatenate({left, smooth(net, slice(values, {{}, {half, width}}), reach, wanted - half)}, 1).evaluate();
    }

    if (!windows) net.before(2.0 * side * side * (lines + 100));
    Call columns = net.call("columns").with("x", values);
    if (!windows && !whole)
        return pairwise(pulls(net, grid, reach, padded_width(nodes)), columns.run({wanted, padded_width(nodes)}))
            .evaluate();

    if (!net.node_at.has_value()) lay_out(net, across.places);
    const auto values_at = [&](const Array<std::int32_t>& places) {
        return where(expand_dims(places, -1) < 0, 0.0f, take(values, places, {0, Bounds::clip})).evaluate();
    };
    Array<float> sums;
    if (windows) {
        const Array<float> spread =
            hex ? values_at(slice(net.node_at, {{0, down.places}, {0, across.places}})) : values;
        sums = reshape(by_windows(net, spread.evaluate(), down, across, reach), {-1, width});
    } else {
        // A gaussian is a product of one factor across and one down, so two small products replace a nodes x nodes one.
        const auto line = [&](const Side& way) {
            return pulls(net, {1, static_cast<int>(way.places)}, {reach.falloff * way.unit / 4, INFINITY},
                         padded_width(way.places));
        };
        const Array<std::int32_t> order = reshape(net.node_at, {-1});
        const Array<float> one_way = line(down);
        sums = blend(one_way, !hex && grid.rows == grid.cols ? one_way : line(across),
                     crowded ? transpose(values_at(order)) : columns.with("order", order).run({wanted, order.size()}));
    }
    return (hex ? take(sums, net.place_of, {0, Bounds::clip}) : sums).evaluate();
}

} // namespace tx::som::detail
