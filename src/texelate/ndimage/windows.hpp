// Margins, and windows that slide over an array. Not part of the public API.
#pragma once

#include <texelate/core/text.hpp>
#include <texelate/ndimage.hpp>
#include <texelate/toolkit/notation.hpp>

namespace tx::ndimage {
namespace detail {
TEXELATE_USE_NOTATION;

/// A value for each of so many axes.
template <class T>
std::vector<T> each_axis(std::string_view name, std::string_view argument, const PerAxis<T>& given, std::size_t count) {
    if (given.shared) return std::vector<T>(count, given.values[0]);
    if (given.values.size() != count)
        throw ShapeError(concat(name, ": ", argument, " has ", given.values.size(), " values for ", count, " axes"));
    return given.values;
}

/// The array with more elements at the ends of an axis. A negative margin takes some away.
AnyArray extended(const AnyArray& x, int axis, std::int64_t before, std::int64_t after, Mode mode, double cval);

/// The array with every axis reversed.
AnyArray reversed(const AnyArray& x);

/// A kernel of shaders/ndimage that sweeps a window, and its inputs of these names.
struct Sweep {
    std::string_view kernel = "correlate";
    std::int64_t rank = 0;
    bool skips_zeros = false;
};

/// The results wherever all the taps lie over x. Both have one real floating type and one number of axes.
AnyArray slide(const AnyArray& x, const AnyArray& taps, const Sweep& sweep = {});

/// The sums of products likewise, of real or complex arrays in one precision.
AnyArray slide_products(const AnyArray& x, const AnyArray& taps, bool skips_zeros = false);

/// How a filter's window lies along each axis of an array.
struct Placing {
    /// `axes` are those of the options, in their order.
    Placing(std::string_view operation, const AnyArray& x, const FilterOptions& options);

    /// A window over those axes, with the others added.
    AnyArray spread(std::string_view argument, const AnyArray& window) const;
    /// The same placing for a window of that shape once it is reversed.
    Placing turned(const Shape& window) const;
    /// x with the margins that a window of that shape needs.
    AnyArray with_margins(const AnyArray& x, const Shape& window) const;
    /// A shape that has a length along one axis, and 1 along the others.
    Shape line(int axis, std::int64_t length) const;

    std::string_view name;
    std::vector<int> axes;
    std::vector<Mode> modes;
    std::vector<std::int64_t> origins;
    double cval;
};

/// The type of a filter's result, and the real type in which sums for it are computed.
DType output_type(std::string_view name, const AnyArray& x, std::optional<DType> output, bool complex = false);
DType working_type(const AnyArray& x, DType output);
/// x in that precision; it stays complex if it is.
AnyArray in_precision(const AnyArray& x, DType real_type);
/// A filter's values as scipy stores them: an integer is cut toward zero, and wraps.
AnyArray stored_as(const AnyArray& values, DType dtype);

} // namespace detail
using namespace detail;
} // namespace tx::ndimage
