#include <texelate/ndimage/windows.hpp>

#include <texelate/ops/window/window.hpp>
#include <texelate/toolkit/kernels.hpp>

namespace tx::ndimage::detail {
namespace {

/// Rows padded to whole texels, as (rows, strips, 4).
AnyArray in_strips(const AnyArray& x) {
    const std::int64_t strips = ceil_div(x.shape()[-1], 4);
    return reshape(resized(x, -1, 4 * strips), {-1, strips, 4});
}

/// The numbers of the rows of x that lie in its corner of some shape.
AnyArray rows_in_corner(const AnyArray& x, const Shape& corner) {
    std::vector<Slice> slices;
    for (const std::int64_t length : corner.with(-1, 1)) slices.push_back({0, length});
    return reshape(slice(reshape(numbers(x, x.size() / x.shape()[-1]), x.shape().with(-1, 1)), slices), {-1});
}

/// The array without the axes that a window does not need: its last ones of length 1 become one, as do its first ones.
std::pair<AnyArray, AnyArray> with_fewer_axes(const AnyArray& x, const AnyArray& taps) {
    std::vector<std::int64_t> lengths{1}, window{1};
    for (int axis = 0; axis < x.rank(); ++axis) {
        if (taps.shape()[axis] == 1 && window.back() == 1) {
            lengths.back() *= x.shape()[axis];
        } else {
            lengths.push_back(x.shape()[axis]), window.push_back(taps.shape()[axis]);
        }
    }
    return {reshape(x, lengths), reshape(taps, window)};
}

Shape shape_within(const Shape& shape, const Shape& window) {
    Shape result = shape;
    for (int axis = 0; axis < shape.rank(); ++axis) result = result.with(axis, shape[axis] - window[axis] + 1);
    return result;
}

/// One pass, which gives strips.
AnyArray swept(const AnyArray& x, const AnyArray& taps, const Sweep& sweep) {
    const Shape shape = shape_within(x.shape(), taps.shape());
    const std::int64_t width = taps.shape()[-1], lines = taps.size() / width, strips = ceil_div(shape[-1], 4);
    const AnyArray rows = in_strips(x);
    if (x.rank() == 2 || (x.rank() == 3 && taps.shape()[0] == 1)) {
        const AnyArray planes = reshape(rows, {-1, x.shape()[-2], rows.shape()[1], 4});
        const window::Job job{sweep.kernel, sweep.rank, sweep.skips_zeros, lines, width};
        if (window::takes(planes, job)) return window::run(planes, in_strips(taps), job, strips);
    }
    Source source{
        "ndimage", {"nan", sweep.kernel, "window"}, {}, taps.size() * (sweep.kernel == "correlate" ? 8 : 256)};
    if (sweep.kernel == "median") {
        source.files.pop_back();
        source.defines = {concat("LINES ", lines), concat("WIDTH ", width)};
    }
    return kernel_for(x.dtype(), source)({shape.size() / shape[-1], strips},
                                         {{"x", rows},
                                          {"taps", in_strips(taps)},
                                          {"width", width},
                                          {"corners", rows_in_corner(x, shape)},
                                          {"offsets", rows_in_corner(x, taps.shape())},
                                          {"rank", sweep.rank},
                                          {"skips_zeros", sweep.skips_zeros}})[0];
}

/// The part of x that a window reads for a range of results along an axis.
AnyArray under(const AnyArray& x, int axis, std::int64_t first, std::int64_t count, std::int64_t window) {
    return slice_along(x, axis, {first, first + count + window - 1});
}

int longest_axis(const Shape& shape) { return static_cast<int>(std::ranges::max_element(shape) - shape.begin()); }

} // namespace

AnyArray extended(const AnyArray& x, int axis, std::int64_t before, std::int64_t after, Mode mode, double cval) {
    const std::int64_t length = x.shape()[axis];
    if (before <= 0 && after <= 0) return slice_along(x, axis, {-before, length + after});
    const AnyArray places = kernel_for(DType::float32, {"ndimage", {"edges", "extend"}})(
        x.context(), {before + length + after},
        {{"n", length}, {"before", before}, {"mode", static_cast<int>(mode)}})[0];
    const AnyArray repeated = take(x, places, {axis, Bounds::clip});
    if (mode != Mode::constant && mode != Mode::grid_constant) return repeated;
    std::vector<std::int64_t> lengths(x.rank() - axis, 1);
    lengths[0] = -1;
    return where(reshape(places, lengths) < 0, cval, repeated);
}

AnyArray reversed(const AnyArray& x) { return slice(x, std::vector<Slice>(x.rank(), {.step = -1})); }

AnyArray slide(const AnyArray& x, const AnyArray& taps, const Sweep& sweep) {
    const Shape shape = shape_within(x.shape(), taps.shape());
    if (shape.size() == 0) return filled(x, shape, 0);
    // A kernel reads only a few pages, and its loops must be short. Either limit halves the job.
    if (x.size() > page_of(x) && x.size() > 4 * taps.size()) {
        int axis = 0;
        while (axis + 1 < x.rank() && shape[axis] < std::max<std::int64_t>(taps.shape()[axis], 2)) ++axis;
        if (shape[axis] == 1) axis = longest_axis(shape);
        const std::int64_t half = shape[axis] / 2, window = taps.shape()[axis];
        return concatenate({slide(under(x, axis, 0, half, window), taps, sweep),
                            slide(under(x, axis, half, shape[axis] - half, window), taps, sweep)},
                           axis);
    }
    const bool too_many = 3 * taps.size() > x.context().limits().loop_iterations || 8 * taps.size() > page_of(x);
    if (too_many && (sweep.kernel == "correlate" || sweep.kernel == "erode")) {
        const int axis = longest_axis(taps.shape());
        const auto part = [&](std::int64_t first, std::int64_t end) {
            return slide(under(x, axis, first, shape[axis], end - first), slice_along(taps, axis, {first, end}), sweep);
        };
        const AnyArray a = part(0, taps.shape()[axis] / 2), b = part(taps.shape()[axis] / 2, taps.shape()[axis]);
        return sweep.kernel == "erode" ? minimum(a, b) : a + b;
    }
    const auto [rows, window] = with_fewer_axes(x, taps);
    const std::int64_t width = rows.shape()[-1] - window.shape()[-1] + 1;
    return reshape(resized(reshape(swept(rows, window, sweep), {-1, round_up(width, 4)}), 1, width), shape);
}

AnyArray slide_products(const AnyArray& x, const AnyArray& taps, bool skips_zeros) {
    const auto with = [&](const AnyArray& a, const AnyArray& b) { return slide_products(a, b, skips_zeros); };
    if (is_complex(taps.dtype())) {
        const AnyArray a = with(x, real(taps)), b = with(x, imag(taps));
        return dynamic::make_complex(real(a) - imag(b), imag(a) + real(b));
    }
    if (is_complex(x.dtype())) return dynamic::make_complex(with(real(x), taps), with(imag(x), taps));
    return slide(x, taps, {.skips_zeros = skips_zeros});
}

} // namespace tx::ndimage::detail
