// Values between the elements. Every function here makes coordinates, and samples a spline at them.
#include <texelate/ndimage/windows.hpp>
#include <texelate/toolkit/kernels.hpp>

#include <numbers>

namespace tx::ndimage {
namespace {

/// Coordinates as sums of two tables, with a last axis for the input's axes: one has a row for each index of the result
/// along its last axis, and the other for each place along the rest. So a regular grid takes little memory.
struct Points {
    AnyArray starts, steps;
};

/// The coefficients of the cubic spline through the elements, along every axis but the first. scipy runs a recursion
/// both ways; its response falls by 3.7 with each element, so a short window gives the same to the last digit.
AnyArray spline_coefficients(AnyArray x, Mode mode) {
    const std::int64_t radius = has_doubles(x.dtype()) ? 28 : 13;
    std::vector<std::complex<double>> response;
    for (std::int64_t i = -radius; i <= radius; ++i)
        response.emplace_back(std::numbers::sqrt3 * std::pow(std::numbers::sqrt3 - 2, std::abs(i)));
    const AnyArray taps = from_host(x.context(), response, {response.size()}, x.dtype());
    const Mode ends = mode == Mode::grid_wrap                          ? mode
                      : mode == Mode::reflect || mode == Mode::nearest ? Mode::reflect
                                                                       : Mode::mirror;
    const Shape ones(std::vector<std::int64_t>(x.rank(), 1));
    for (int axis = 1; axis < x.rank(); ++axis)
        if (x.shape()[axis] > 1)
            x = slide(extended(x, axis, radius, radius, ends, 0), reshape(taps, ones.with(axis, -1)));
    return x;
}

/// Real floating (planes, ...) at the points, as (planes, starts, steps).
AnyArray sampled_planes(AnyArray x, const Points& points, const ResampleOptions& options) {
    const int rank = x.rank() - 1;
    const bool filters = options.order == 3 && options.prefilter;
    // These two modes have no exact rule for the spline's ends, so scipy adds this many elements.
    const int margin = filters && (options.mode == Mode::nearest || options.mode == Mode::grid_constant) ? 12 : 0;
    std::string read = "READ(plane, at) x(plane";
    for (int axis = 0; axis < rank; ++axis) {
        x = extended(x, axis + 1, margin, margin, options.mode, options.cval);
        read += concat(", at[", axis, ']');
    }
    if (filters) x = spline_coefficients(x, options.mode);
    const bool doubles = has_doubles(points.steps.dtype());
    const std::vector<std::string> defines{concat("RANK ", rank), concat("TAPS ", options.order + 1), read + ')',
                                           doubles ? "Place double" : "Place float",
                                           doubles ? "Place4 dvec4" : "Place4 vec4"};
    const auto& kernel =
        kernel_for(x.dtype(), {"ndimage", {"edges", "sample"}, defines, 64 << rank * (options.order + 1) / 2});
    const std::int64_t words = round_up(rank, 4), page = page_of(x);
    const auto in_strips = [&](const AnyArray& table) { return reshape(resized(table, 1, words), {1, -1, words}); };
    const auto read_at = [&](const AnyArray& planes, const AnyArray& starts, const AnyArray& steps) {
        return kernel({planes.shape()[0], starts.shape()[1], steps.shape()[2]},
                      {{"x", planes},
                       {"starts", reshape(starts, {-1, words / 4, 4})},
                       {"steps", reshape(steps, {-1, words / 4, 4})},
                       {"margin", margin},
                       {"mode", static_cast<int>(options.mode)},
                       {"cval", options.cval}})[0];
    };
    return in_tiles(x, 0, page / (x.size() / x.shape()[0]), [&](const AnyArray& planes) {
        return in_tiles(in_strips(points.starts), 1, page / words, [&](const AnyArray& starts) {
            return in_tiles(expand_dims(in_strips(points.steps), 0), 2, page / words,
                            [&](const AnyArray& steps) { return read_at(planes, starts, steps); });
        });
    });
}

/// The same for any type, as a result of the given shape.
AnyArray sampled(std::string_view name, const AnyArray& planes, const Points& points, const Shape& shape,
                 ResampleOptions options) {
    constexpr int most_axes = 6;
    if (options.order != 0 && options.order != 1 && options.order != 3)
        throw ArgumentError(concat(name, ": order is 0, 1 or 3; order ", options.order, " is not supported"));
    if (planes.rank() - 1 > most_axes) throw LimitError(concat(name, ": can resample at most ", most_axes, " axes"));
    const DType output = output_type(name, planes, options.output);
    if (shape.size() == 0) return dynamic::full(planes.context(), shape, 0, output);
    if (planes.size() == 0) throw ShapeError(concat(name, ": an empty array has no values to resample"));
    const AnyArray x = in_precision(planes, working_type(planes, output));
    AnyArray y = reshape(sampled_planes(real(x), points, options), shape);
    options.cval = 0;
    if (is_complex(x.dtype())) y = dynamic::make_complex(y, reshape(sampled_planes(imag(x), points, options), shape));
    // Unlike a filter, this rounds halves away from zero, and saturates.
    return astype(is_floating(output) ? y : trunc(y + sign(y) * 0.5), output);
}

/// The points whose coordinates are sums of a term for each index, from term(axis, indices as a column). They are
/// doubles if the driver has those, since a float32 coordinate of 4,000 is off by a 4,000th of an element.
template <class Term>
Points grid_of(const AnyArray& x, const std::vector<double>& offsets, const Shape& shape, const Term& term) {
    const auto along_axis = [&](int axis) {
        return term(axis, expand_dims(astype(numbers(x, shape[axis]), widest_real(x)), 1));
    };
    AnyArray starts = from_host(x.context(), {offsets.begin(), offsets.end()}, {1, offsets.size()}, widest_real(x));
    for (int axis = 0; axis + 1 < shape.rank(); ++axis)
        starts = reshape(expand_dims(starts, 1) + along_axis(axis), {starts.shape()[0] * shape[axis], offsets.size()});
    return {starts, shape.rank() > 0 ? along_axis(shape.rank() - 1) : filled(starts, starts.shape(), 0)};
}

/// The points of an affine map, whose rows end with their offsets.
Points mapped_points(const AnyArray& x, const std::vector<std::vector<double>>& rows, const Shape& shape) {
    const auto column = [&](int number) {
        std::vector<double> values(rows.size());
        std::ranges::transform(rows, values.begin(), [&](const std::vector<double>& row) { return row[number]; });
        return values;
    };
    return grid_of(x, column(shape.rank()), shape, [&](int axis, const AnyArray& indices) {
        const std::vector<double> steps = column(axis);
        return indices * from_host(x.context(), {steps.begin(), steps.end()}, {steps.size()}, indices.dtype());
    });
}

void expect_axes(std::string_view name, const AnyArray& x, int least) {
    if (x.rank() < least) throw ShapeError(concat(name, ": needs at least ", least, " axes, not shape ", x.shape()));
}

/// The cosine and the sine, exact at right angles.
std::pair<double, double> direction(double degrees) {
    int quarters = 0;
    const double angle = std::remquo(degrees, 90.0, &quarters) * (std::numbers::pi / 180);
    std::pair result(std::cos(angle), std::sin(angle));
    for (int turn = 0; turn < (quarters & 3); ++turn) result = {-result.second, result.first};
    return result;
}

/// A length for a result, which the user's numbers could make absurd.
std::int64_t checked_length(std::string_view name, double length) {
    if (!(length >= 0 && length <= 1 << 30))
        throw ArgumentError(concat(name, ": the result would have a length of ", length));
    return static_cast<std::int64_t>(length);
}

} // namespace

AnyArray map_coordinates(const AnyArray& x, const AnyArray& coordinates, const ResampleOptions& options) {
    constexpr std::string_view name = "map_coordinates";
    expect_axes(name, x, 1);
    expect_real(name, coordinates);
    if (coordinates.rank() == 0 || coordinates.shape()[0] != x.rank())
        throw ShapeError(concat(name, ": coordinates of shape ", coordinates.shape(), " do not fit shape ", x.shape()));
    const Shape shape(std::vector(coordinates.shape().begin() + 1, coordinates.shape().end()));
    const DType places = promote(floating_type(coordinates.dtype()), part_type(floating_type(x.dtype())));
    const AnyArray steps = transpose(reshape(astype(coordinates, places), {x.rank(), shape.size()}));
    return sampled(name, expand_dims(x, 0), {filled(steps, {1, x.rank()}, 0), steps}, shape, options);
}

AnyArray affine_transform(const AnyArray& x, const Affine& affine, const ResampleOptions& options) {
    constexpr std::string_view name = "affine_transform";
    expect_axes(name, x, 1);
    const Shape shape = affine.output_shape.value_or(x.shape());
    const auto rank = static_cast<std::size_t>(x.rank()), columns = static_cast<std::size_t>(shape.rank());
    std::vector<std::vector<double>> rows = affine.matrix;
    std::vector<double> homogeneous(columns + 1);
    homogeneous.back() = 1;
    if (rows.size() == rank + 1 && rows.back() == homogeneous) rows.pop_back();
    const std::vector<double> offsets = each_axis(name, "offset", affine.offset, rank);
    for (std::size_t i = 0; i < std::max(rows.size(), rank); ++i) {
        if (rows.size() != rank || rows[i].size() - columns > 1)
            throw ShapeError(concat(name, ": the matrix needs ", rank, " rows of ", columns,
                                    ", which may end with offsets and be followed by a row 0 ... 0 1"));
        if (rows[i].size() == columns) rows[i].push_back(offsets[i]);
    }
    return sampled(name, expand_dims(x, 0), mapped_points(x, rows, shape), shape, options);
}

AnyArray rotate(const AnyArray& x, const Rotation& rotation, const ResampleOptions& options) {
    expect_axes("rotate", x, 2);
    std::vector<int> plane = rotation.axes.resolve("rotate", x.rank()), order;
    if (plane.size() != 2) throw ShapeError(concat("rotate: a plane has 2 axes, not ", plane.size()));
    if (!std::isfinite(rotation.degrees)) throw ArgumentError(concat("rotate: the angle is ", rotation.degrees));
    std::ranges::sort(plane);
    const auto [c, s] = direction(rotation.degrees);
    const auto height = static_cast<double>(x.shape()[plane[0]]), width = static_cast<double>(x.shape()[plane[1]]);
    const double rows = rotation.reshape ? std::floor(std::abs(c) * height + std::abs(s) * width + 0.5) : height;
    const double columns = rotation.reshape ? std::floor(std::abs(s) * height + std::abs(c) * width + 0.5) : width;
    const Shape turned{checked_length("rotate", rows), checked_length("rotate", columns)};
    const double down = (rows - 1) / 2, across = (columns - 1) / 2;
    const Points points = mapped_points(
        x, {{c, s, (height - 1) / 2 - (c * down + s * across)}, {-s, c, (width - 1) / 2 - (c * across - s * down)}},
        turned);

    // The plane's axes go last, and every place along the others is a picture of its own.
    for (int axis = 0; axis < x.rank(); ++axis)
        if (axis != plane[0] && axis != plane[1]) order.push_back(axis);
    order.insert(order.end(), plane.begin(), plane.end());
    const AnyArray moved = transpose(x, order);
    const Shape planes{moved.shape().with(-1, 1).with(-2, 1).size(), moved.shape()[-2], moved.shape()[-1]};
    const Shape shape = moved.shape().with(-2, turned[0]).with(-1, turned[1]);
    std::vector<int> back(order.size());
    for (int axis = 0; axis < x.rank(); ++axis) back[order[axis]] = axis;
    return transpose(sampled("rotate", reshape(moved, planes), points, shape, options), back);
}

AnyArray zoom(const AnyArray& x, const Zoom& zooming, const ResampleOptions& options) {
    expect_axes("zoom", x, 1);
    const std::vector<double> factors = each_axis("zoom", "zoom", zooming.factor, x.rank());
    Shape shape = x.shape();
    for (int axis = 0; axis < x.rank(); ++axis)
        shape =
            shape.with(axis, checked_length("zoom", std::nearbyint(static_cast<double>(shape[axis]) * factors[axis])));
    const bool same =
        std::ranges::count(factors, 1) == x.rank() && options.prefilter && options.order % 2 == 1 && options.order <= 3;
    if (same && !options.output) return x;
    const Points points = grid_of(x, std::vector<double>(x.rank()), shape, [&](int axis, const AnyArray& indices) {
        const auto from = static_cast<double>(x.shape()[axis] - !zooming.grid_mode);
        const auto to = static_cast<double>(shape[axis] - !zooming.grid_mode);
        const double step = to > 0 ? from / to : 1;
        // Rounding must not take the last place beyond the end, where it would get `cval`.
        const AnyArray places = zooming.grid_mode ? (indices + 0.5) * step - 0.5 : minimum(indices * step, from);
        return where(numbers(x, x.rank()) == axis, places, 0);
    });
    return sampled("zoom", expand_dims(x, 0), points, shape, options);
}

} // namespace tx::ndimage
