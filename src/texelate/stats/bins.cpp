// Finding values between sorted places: interpolation, and histograms of two variables.
#include <texelate/ops/scatter/group.hpp>
#include <texelate/ops/sort/sort.hpp>
#include <texelate/stats/notation.hpp>

namespace tx::stats {
namespace {

AnyArray element(const AnyArray& table, const AnyArray& places) { return take(table, places, {0, Bounds::clip}); }

AnyArray interpolated(AnyArray x, AnyArray xp, AnyArray fp, const InterpOptions& options) {
    expect_real("interp", x), expect_real("interp", xp);
    if (xp.rank() != 1 || xp.shape() != fp.shape() || xp.size() == 0)
        throw ShapeError(
            concat("interp: xp and fp need one length of at least 1, not shapes ", xp.shape(), " and ", fp.shape()));
    const DType dtype =
        promote(promote(floating_type(x.dtype()), floating_type(xp.dtype())), floating_type(fp.dtype()));
    x = astype(x, part_type(dtype)), xp = astype(xp, part_type(dtype)), fp = astype(fp, dtype);
    if (options.period) {
        const double period = std::abs(*options.period);
        if (period == 0) throw ArgumentError("interp: the period cannot be 0");
        const auto sorted = dynamic::sort(Elementwise{"remainder"}(xp, period));
        const auto round_the_ends = [](const AnyArray& v, double step) {
            return concatenate({slice(v, {{-1}}) - step, v, slice(v, {{0, 1}}) + step});
        };
        return interpolated(Elementwise{"remainder"}(x, period), round_the_ends(sorted.values, period),
                            round_the_ends(element(fp, sorted.indices), 0), {});
    }
    const AnyArray next = dynamic::searchsorted(xp, x, true);
    const AnyArray x0 = element(xp, next - 1), x1 = element(xp, next), y0 = element(fp, next - 1),
                   y1 = element(fp, next);
    // From an infinite end, the line is NaN; it is then taken from the other.
    const AnyArray slope = (y1 - y0) / (x1 - x0), line = slope * (x - x0) + y0;
    AnyArray y = where(x == x0 || x0 == x1 || y0 == y1, y0, where(isnan(line), slope * (x - x1) + y1, line));
    if (options.left) y = where(next == 0, *options.left, y);
    if (options.right) y = where(x > at(xp, -1, 0), *options.right, y);
    return where(isnan(x), astype(x, dtype), y);
}

AnyArray equal_bins(const AnyArray& x, std::int64_t bins, std::optional<std::pair<double, double>> range) {
    expect_real("histogram", x);
    if (bins < 1 || bins >= INT32_MAX) throw ArgumentError(concat("histogram: cannot make ", bins, " bins"));
    const DType dtype = exact_real(x);
    if (!range && x.size() > 0) {
        const auto ends = to_host(astype(dynamic::stack({min(x), max(x)}), dtype));
        range = {ends[0].real(), ends[1].real()};
    }
    const auto [low, high] = range.value_or(std::pair(0.0, 1.0));
    if (!(low <= high) || !std::isfinite(high - low))
        throw ArgumentError(concat("histogram: the range from ", low, " to ", high, " is not finite and increasing"));
    const double margin = low == high ? 0.5 : 0, step = (high - low + 2 * margin) / static_cast<double>(bins);
    std::vector<std::complex<double>> edges(bins + 1, high + margin);
    for (std::int64_t i = 0; i < bins; ++i) edges[i] = static_cast<double>(i) * step + (low - margin);
    return from_host(x.context(), edges, {bins + 1}, dtype);
}

/// The bin of each value, or a negative number.
AnyArray bins_of(const AnyArray& x, const AnyArray& edges) {
    expect_real("histogram2d", x), expect_real("histogram2d", edges);
    if (edges.rank() != 1 || edges.size() < 2)
        throw ShapeError(concat("histogram2d: needs rows of at least two edges, not shape ", edges.shape()));
    if (holds_any(!(slice(edges, {{1}}) >= slice(edges, {{0, -1}}))))
        throw ArgumentError("histogram2d: the edges must not decrease");
    const AnyArray next = dynamic::searchsorted(edges, x, true);
    return where(x <= at(edges, -1, 0), minimum(next - 1, edges.size() - 2), -1);
}

AnyArray counted(const AnyArray& x, const AnyArray& y, const AnyArray& x_edges, const AnyArray& y_edges,
                 const Histogram2dOptions& options) {
    const AnyArray& weights = options.weights;
    if (x.rank() != 1 || y.shape() != x.shape() || (weights.has_value() && weights.shape() != x.shape()))
        throw ShapeError(concat("histogram2d: x, y and any weights must be vectors of one length; x has shape ",
                                x.shape(), " and y ", y.shape()));
    const AnyArray row = bins_of(x, x_edges), column = bins_of(y, y_edges);
    const Shape shape{x_edges.size() - 1, y_edges.size() - 1};
    if (shape.size() >= INT32_MAX)
        throw LimitError(concat("histogram2d: ", shape, " bins are too many to number in int32"));
    const Groups groups(Array<std::int32_t>(where(row >= 0 && column >= 0, row * shape[1] + column, -1)), shape.size());
    const AnyArray counts =
        reshape(weights.has_value() ? groups.sum_any(astype(weights, floating_type(weights.dtype())))
                                    : AnyArray(groups.sizes()),
                shape);
    if (!options.density) return counts;
    const auto widths = [](const AnyArray& edges) {
        const AnyArray floats = astype(edges, floating_type(edges.dtype()));
        return slice(floats, {{1}}) - slice(floats, {{0, -1}});
    };
    return counts / expand_dims(widths(x_edges), 1) / widths(y_edges) / sum(counts);
}

} // namespace
} // namespace tx::stats

namespace tx {

AnyArray dynamic::interp(const AnyArray& x, const AnyArray& xp, const AnyArray& fp, const InterpOptions& options) {
    return stats::interpolated(x, xp, fp, options);
}

AnyArray histogram_edges(const AnyArray& x, Index bins, std::optional<std::pair<double, double>> range) {
    return stats::equal_bins(x, bins.value, range);
}

AnyArray histogram2d(const AnyArray& x, const AnyArray& y, const AnyArray& x_edges, const AnyArray& y_edges,
                     const Histogram2dOptions& options) {
    return stats::counted(x, y, x_edges, y_edges, options);
}

} // namespace tx
