#include <texelate/signal.hpp>

#include <texelate/fft.hpp>
#include <texelate/ndimage/windows.hpp>

namespace tx::signal {
namespace {

TEXELATE_USE_NOTATION;
using ndimage::detail::extended, ndimage::detail::in_precision, ndimage::detail::reversed;

/// Checks the operands, and returns the part of the full convolution that a mode keeps along each axis. An axis that
/// is not convolved broadcasts.
std::vector<Range> kept_parts(std::string_view name, const Shape& a, const Shape& b, Mode mode, const Axes& axes = {}) {
    if (a.rank() != b.rank())
        throw ShapeError(concat(name, ": shapes ", a, " and ", b, " differ in their number of axes"));
    if (a.size() == 0 || b.size() == 0) throw ShapeError(concat(name, ": shape ", a.size() == 0 ? a : b, " is empty"));
    const std::vector<int> convolved = axes.resolve(name, a.rank());
    std::vector<Range> parts;
    bool a_covers = true, b_covers = true;
    for (int axis = 0; axis < a.rank(); ++axis) {
        const std::int64_t n = a[axis], k = b[axis], shorter = std::min(n, k), full = n + k - 1;
        if (std::ranges::count(convolved, axis) == 0) {
            if (n != k && shorter != 1)
                throw ShapeError(concat(name, ": shapes ", a, " and ", b, " differ along axis ", axis));
            parts.push_back(mode == Mode::same ? Range{(std::max(n, k) - n) / 2, n} : Range{0, std::max(n, k)});
            continue;
        }
        // scipy's fftconvolve lets an axis of length 1 broadcast.
        if (shorter > 1 || name != "fftconvolve") a_covers &= n >= k, b_covers &= k >= n;
        parts.push_back(mode == Mode::full   ? Range{0, full}
                        : mode == Mode::same ? Range{(k - 1) / 2, n}
                                             : Range{shorter - 1, full - 2 * (shorter - 1)});
    }
    if (mode == Mode::valid && !a_covers && !b_covers)
        throw ShapeError(concat(name, ": for mode valid, one of the shapes ", a, " and ", b, " must cover the other"));
    return parts;
}

AnyArray directly(AnyArray a, const AnyArray& b, const std::vector<Range>& parts, ndimage::Mode beyond, double value) {
    for (int axis = 0; axis < a.rank(); ++axis) {
        const std::int64_t end = parts[axis].first + parts[axis].count;
        a = extended(a, axis, b.shape()[axis] - 1 - parts[axis].first, end - a.shape()[axis], beyond, value);
    }
    return ndimage::detail::slide_products(a, reversed(b));
}

AnyArray by_spectra(const AnyArray& a, const AnyArray& b, const std::vector<Range>& parts, const Axes& axes = {}) {
    std::vector<std::int64_t> convolved, lengths;
    for (const int axis : axes.resolve("fftconvolve", a.rank())) {
        if (a.shape()[axis] == 1 || b.shape()[axis] == 1) continue;
        convolved.push_back(axis);
        lengths.push_back(fft::next_fast_len(a.shape()[axis] + b.shape()[axis] - 1));
    }
    const auto transformed = [&](const AnyArray& x, bool backward) {
        return fft::transform("fftconvolve", fft::Form::complex, backward, x, {lengths, convolved});
    };
    std::vector<Slice> slices;
    slices.reserve(parts.size());
    for (const Range& part : parts) slices.push_back({part.first, part.first + part.count});
    const AnyArray y = slice(transformed(transformed(a, false) * transformed(b, false), true), slices);
    return is_complex(a.dtype()) || is_complex(b.dtype()) ? y : real(y);
}

/// Whether three transforms take less time than the direct sums. A product costs about a 30th of an element's pass.
bool spectra_are_quicker(const Shape& a, const Shape& b, const std::vector<Range>& parts) {
    double products = static_cast<double>(std::min(a.size(), b.size())), elements = 1;
    for (int axis = 0; axis < a.rank(); ++axis) {
        products *= static_cast<double>(parts[axis].count);
        elements *= static_cast<double>(a[axis] + b[axis] - 1);
    }
    return products > std::max(45 * elements * std::log2(elements), 4e6);
}

/// Calls convolution(a, b, bound) in a floating type, and gives its result the operands' common type. For integers,
/// `bound` is what no sum passes, as a share of the greatest integer that the floating type holds exactly.
template <class Convolution>
AnyArray in_floats(std::string_view name, const AnyArray& a, const AnyArray& b, double fill,
                   const Convolution& convolution) {
    const DType dtype = promote(a.dtype(), b.dtype());
    const DType working = is_floating(dtype) ? part_type(dtype) : widest_real(a);
    const AnyArray x = in_precision(a, working), y = in_precision(b, working);
    if (is_floating(dtype)) return convolution(x, y, 0.0);
    const double bound =
        to_double(minimum(maximum(max(abs(x)), std::abs(fill)) * sum(abs(y)),
                          (sum(abs(x)) + std::abs(fill) * static_cast<double>(y.size())) * max(abs(y))));
    const double exact = working == DType::float64 ? 0x1p53 : 0x1p24;
    if (bound >= exact)
        throw LimitError(concat(name, ": sums of these integers could reach ", bound, ", and only those under ", exact,
                                " are exact; convert them to a floating type"));
    return ndimage::detail::stored_as(round(convolution(x, y, bound / exact)), dtype);
}

AnyArray convolved(std::string_view name, const AnyArray& a, const AnyArray& b, const Options& options) {
    const std::vector<Range> parts = kept_parts(name, a.shape(), b.shape(), options.mode);
    const bool spectra = options.method == Method::automatic ? spectra_are_quicker(a.shape(), b.shape(), parts)
                                                             : options.method == Method::fft;
    return in_floats(name, a, b, 0, [&](const AnyArray& x, const AnyArray& y, double bound) {
        // The transforms' errors must leave integers near enough to round.
        if (spectra && bound * std::sqrt(x.size() + y.size()) < 0x1p-6) return by_spectra(x, y, parts);
        return x.size() >= y.size() ? directly(x, y, parts, ndimage::Mode::constant, 0)
                                    : directly(y, x, parts, ndimage::Mode::constant, 0);
    });
}

} // namespace

AnyArray convolve(const AnyArray& a, const AnyArray& b, const Options& options) {
    return convolved("convolve", a, b, options);
}

AnyArray correlate(const AnyArray& a, const AnyArray& b, const Options& options) {
    return convolved("correlate", a, conj(reversed(b)), options);
}

AnyArray convolve2d(const AnyArray& a, const AnyArray& b, const PlaneOptions& options) {
    if (a.rank() != 2 || b.rank() != 2)
        throw ShapeError(concat("convolve2d: needs two matrices, not shapes ", a.shape(), " and ", b.shape()));
    const std::vector<Range> parts = kept_parts("convolve2d", a.shape(), b.shape(), options.mode);
    constexpr ndimage::Mode modes[] = {ndimage::Mode::constant, ndimage::Mode::wrap, ndimage::Mode::reflect};
    const bool swapped = options.mode == Mode::valid && b.size() > a.size();
    const double fill = is_floating(promote(a.dtype(), b.dtype())) ? options.fillvalue : std::trunc(options.fillvalue);
    return in_floats("convolve2d", swapped ? b : a, swapped ? a : b, fill,
                     [&](const AnyArray& x, const AnyArray& y, double) {
                         return directly(x, y, parts, modes[static_cast<int>(options.boundary)], fill);
                     });
}

AnyArray fftconvolve(const AnyArray& a, const AnyArray& b, const FftOptions& options) {
    const DType dtype = floating_type(promote(a.dtype(), b.dtype()));
    if (a.rank() == b.rank() && (a.size() == 0 || b.size() == 0)) return dynamic::full(a.context(), {0}, 0, dtype);
    const std::vector<Range> parts = kept_parts("fftconvolve", a.shape(), b.shape(), options.mode, options.axes);
    return by_spectra(in_precision(a, part_type(dtype)), in_precision(b, part_type(dtype)), parts, options.axes);
}

} // namespace tx::signal
