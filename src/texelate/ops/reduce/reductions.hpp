// numpy's reductions. All are lazy, and the expression that they reduce fuses into their first pass.
#pragma once

#include <texelate/array/elementwise.hpp>

namespace tx {

struct ReduceOptions {
    /// By default every axis.
    Axes axis{};
    /// Keeps the reduced axes, with length 1, so that the result broadcasts against the input.
    bool keepdims = false;
    /// Leaves NaN out, as numpy's nansum and its kin do.
    bool skip_nan = false;
};

struct VarianceOptions {
    Axes axis{};
    bool keepdims = false;
    bool skip_nan = false;
    /// The divisor is the count less this.
    double ddof = 0;
};

struct NormOptions {
    /// Any number, or an infinity. 0 counts the non-zero elements.
    double ord = 2;
    /// The elements along these axes form one vector.
    Axes axis{};
    bool keepdims = false;
    bool skip_nan = false;
};

namespace detail {

/// An integer that is not a bool.
struct AxisNumber {
    template <std::integral I>
    requires(!std::same_as<I, bool>) AxisNumber(I axis) : index(axis) {}
    Index index;
};

/// A braced list of integers in the place of a reduction's options, where it would fill `axis` and `keepdims`.
/// Overloads take it as a defaulted template parameter, so that they lose the ties that GCC sees with {.axis = 0, ...}.
using AxisList = std::initializer_list<AxisNumber>;

/// The axes of such a list; {} stands for the default options, and so for all of them.
Axes listed(AxisList axes);

/// What the list {0, n} converts to, and no other. Its name is the advice in the compiler's error.
struct NameTheFieldsOrdAndAxis {
    NameTheFieldsOrdAndAxis(std::nullptr_t, AxisNumber);
};

} // namespace detail

namespace dynamic {
/// Bools and small integers are summed and multiplied in 32 bits; integers wrap.
AnyArray sum(const AnyArray& x, const ReduceOptions& options = {});
AnyArray prod(const AnyArray& x, const ReduceOptions& options = {});
/// Sums and products of integers or bools in 64 bits.
Int64Array sum64(const AnyArray& x, const ReduceOptions& options = {});
Int64Array prod64(const AnyArray& x, const ReduceOptions& options = {});
AnyArray min(const AnyArray& x, const ReduceOptions& options = {});
AnyArray max(const AnyArray& x, const ReduceOptions& options = {});
/// These four are in float64 for float64, complex128 and 64-bit integers, and else in float32.
AnyArray mean(const AnyArray& x, const ReduceOptions& options = {});
AnyArray var(const AnyArray& x, const VarianceOptions& options = {});
AnyArray stddev(const AnyArray& x, const VarianceOptions& options = {});
AnyArray norm(const AnyArray& x, const NormOptions& options = {});
/// With skip_nan, a slice that is all NaN gives -1.
Int64Array argmin(const AnyArray& x, const ReduceOptions& options = {});
Int64Array argmax(const AnyArray& x, const ReduceOptions& options = {});
Int64Array count_nonzero(const AnyArray& x, const ReduceOptions& options = {});
AnyArray dot(const AnyArray& a, const AnyArray& b, const ReduceOptions& options = {});
/// Counts or positions along the axes of x as int32; throws a LimitError if those axes are too long for that.
Array<std::int32_t> along_axes(const char* operation, const Int64Array& result, const AnyArray& x, const Axes& axes);
} // namespace dynamic

namespace detail {
template <Element T> using SumOf = Array<ElementOf<sum_type(dtype_of<T>), T>>;
template <Element T> using MeanOf = Array<ElementOf<floating_type(dtype_of<T>), T>>;
template <Element T> using SizeOf = Array<ElementOf<part_type(floating_type(dtype_of<T>))>>;
template <class T>
concept Wide = Element<T> && is_wide(dtype_of<T>);
/// The position of the first extreme element that is not NaN; throws an ArgumentError if a slice has none.
Int64Array known_position(const char* operation, const AnyArray& x, const ReduceOptions& options, bool greatest);
inline ReduceOptions skipping(ReduceOptions options) {
    options.skip_nan = true;
    return options;
}
} // namespace detail

/// The sum along axes. Integers of up to 32 bits wrap at 32 here; dynamic::sum64 keeps 64.
template <Element T> detail::SumOf<T> sum(const Array<T>& x, const ReduceOptions& options) {
    return detail::SumOf<T>(dynamic::sum(x, options));
}
/// The sum of all elements, which for bools and integers of up to 32 bits is an Int64Array.
template <Element T> auto sum(const Array<T>& x) {
    if constexpr (std::same_as<T, float> || detail::Wide<T>) {
        return sum(x, {});
    } else {
        return dynamic::sum64(x);
    }
}

/// The product along axes.
template <Element T> detail::SumOf<T> prod(const Array<T>& x, const ReduceOptions& options) {
    return detail::SumOf<T>(dynamic::prod(x, options));
}
/// The product of all elements, likewise.
template <Element T> auto prod(const Array<T>& x) {
    if constexpr (std::same_as<T, float> || detail::Wide<T>) {
        return prod(x, {});
    } else {
        return dynamic::prod64(x);
    }
}

/// The mean; NaN where there is nothing to average.
Array<float> mean(const AnyArray& x, const ReduceOptions& options = {});
/// The variance, accurate even far from zero.
Array<float> var(const AnyArray& x, const VarianceOptions& options = {});
/// The standard deviation. (A function named std would hide the namespace.)
Array<float> stddev(const AnyArray& x, const VarianceOptions& options = {});
/// The vector norm of any order; it overflows or underflows only if its answer does.
Array<float> norm(const AnyArray& x, const NormOptions& options = {});
/// The same four for 64-bit and complex types, in their precision.
template <detail::Wide T> detail::MeanOf<T> mean(const Array<T>& x, const ReduceOptions& options = {}) {
    return detail::MeanOf<T>(dynamic::mean(x, options));
}
template <detail::Wide T> detail::SizeOf<T> var(const Array<T>& x, const VarianceOptions& options = {}) {
    return detail::SizeOf<T>(dynamic::var(x, options));
}
template <detail::Wide T> detail::SizeOf<T> stddev(const Array<T>& x, const VarianceOptions& options = {}) {
    return detail::SizeOf<T>(dynamic::stddev(x, options));
}
template <detail::Wide T> detail::SizeOf<T> norm(const Array<T>& x, const NormOptions& options = {}) {
    return detail::SizeOf<T>(dynamic::norm(x, options));
}
/// Whether any element is non-zero.
Array<bool> any(const AnyArray& x, const ReduceOptions& options = {});
/// Whether every element is non-zero.
Array<bool> all(const AnyArray& x, const ReduceOptions& options = {});

/// The least element, or NaN if there is one; throws if there are no elements.
template <Element T> Array<T> min(const Array<T>& x, const ReduceOptions& options = {}) {
    return Array<T>(dynamic::min(x, options));
}
/// The greatest element, or NaN if there is one; throws if there are no elements.
template <Element T> Array<T> max(const Array<T>& x, const ReduceOptions& options = {}) {
    return Array<T>(dynamic::max(x, options));
}

/// The position of the first least element, or of the first NaN.
inline Int64Array argmin(const AnyArray& x) { return dynamic::argmin(x); }
inline Array<std::int32_t> argmin(const AnyArray& x, const ReduceOptions& options) {
    return dynamic::along_axes("argmin", dynamic::argmin(x, options), x, options.axis);
}
/// The position of the first greatest element, or of the first NaN.
inline Int64Array argmax(const AnyArray& x) { return dynamic::argmax(x); }
inline Array<std::int32_t> argmax(const AnyArray& x, const ReduceOptions& options) {
    return dynamic::along_axes("argmax", dynamic::argmax(x, options), x, options.axis);
}
/// The number of non-zero elements.
inline Int64Array count_nonzero(const AnyArray& x) { return dynamic::count_nonzero(x); }
inline Array<std::int32_t> count_nonzero(const AnyArray& x, const ReduceOptions& options) {
    return dynamic::along_axes("count_nonzero", dynamic::count_nonzero(x, options), x, options.axis);
}

/// The sum of a * b along axes, by default all of them. The reduced axes must have equal lengths; others broadcast.
template <Element A, Element B> auto dot(const Array<A>& a, const Array<B>& b, const ReduceOptions& options = {}) {
    return detail::SumOf<detail::CommonElement<Array<A>, Array<B>>>(dynamic::dot(a, b, options));
}

// numpy's names for the forms that leave NaN out. Only those for double are templates, so the others have addresses.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TEXELATE_SKIPPING_NAN(head, T)                                                                                 \
    head Array<T> nansum(const Array<T>& x, const ReduceOptions& o = {}) { return sum(x, detail::skipping(o)); }       \
    head Array<T> nanprod(const Array<T>& x, const ReduceOptions& o = {}) { return prod(x, detail::skipping(o)); }     \
    head Array<T> nanmean(const Array<T>& x, const ReduceOptions& o = {}) { return mean(x, detail::skipping(o)); }     \
    head Array<T> nanmin(const Array<T>& x, const ReduceOptions& o = {}) { return min(x, detail::skipping(o)); }       \
    head Array<T> nanmax(const Array<T>& x, const ReduceOptions& o = {}) { return max(x, detail::skipping(o)); }       \
    head Array<T> nanvar(const Array<T>& x, const VarianceOptions& o = {}) {                                           \
        return var(x, {o.axis, o.keepdims, true, o.ddof});                                                             \
    }                                                                                                                  \
    head Array<T> nanstd(const Array<T>& x, const VarianceOptions& o = {}) {                                           \
        return stddev(x, {o.axis, o.keepdims, true, o.ddof});                                                          \
    }                                                                                                                  \
    /* These wait for the GPU, and throw an ArgumentError if a slice is all NaN. */                                    \
    head Int64Array nanargmin(const Array<T>& x) { return detail::known_position("nanargmin", x, {}, false); }         \
    head Int64Array nanargmax(const Array<T>& x) { return detail::known_position("nanargmax", x, {}, true); }          \
    head Array<std::int32_t> nanargmin(const Array<T>& x, const ReduceOptions& o) {                                    \
        return dynamic::along_axes("nanargmin", detail::known_position("nanargmin", x, o, false), x, o.axis);          \
    }                                                                                                                  \
    head Array<std::int32_t> nanargmax(const Array<T>& x, const ReduceOptions& o) {                                    \
        return dynamic::along_axes("nanargmax", detail::known_position("nanargmax", x, o, true), x, o.axis);           \
    }
// NOLINTEND(bugprone-macro-parentheses)
TEXELATE_SKIPPING_NAN(inline, float)
TEXELATE_SKIPPING_NAN(template <std::same_as<double> D>, D)
#undef TEXELATE_SKIPPING_NAN

// Each reduction also takes a bare list of axes: sum(x, {0, 1}) is sum(x, {.axis = {0, 1}}).
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TEXELATE_ALONG(space, name, Operand) TEXELATE_ALONG_FOR(Element T = float, space, name, Operand)
#define TEXELATE_ALONG_FOR(parameter, space, name, Operand)                                                            \
    template <parameter, std::same_as<detail::AxisList> List = detail::AxisList>                                       \
    auto name(const Operand& x, List axes) {                                                                           \
        return space::name(x, {detail::listed(axes)});                                                                 \
    }
// NOLINTEND(bugprone-macro-parentheses)
TEXELATE_ALONG(tx, sum, Array<T>)
TEXELATE_ALONG(tx, prod, Array<T>)
TEXELATE_ALONG(tx, min, Array<T>)
TEXELATE_ALONG(tx, max, Array<T>)
TEXELATE_ALONG(tx, mean, AnyArray)
TEXELATE_ALONG(tx, var, AnyArray)
TEXELATE_ALONG(tx, stddev, AnyArray)
TEXELATE_ALONG_FOR(detail::Wide T, tx, mean, Array<T>)
TEXELATE_ALONG_FOR(detail::Wide T, tx, var, Array<T>)
TEXELATE_ALONG_FOR(detail::Wide T, tx, stddev, Array<T>)
TEXELATE_ALONG(tx, any, AnyArray)
TEXELATE_ALONG(tx, all, AnyArray)
TEXELATE_ALONG(tx, argmin, AnyArray)
TEXELATE_ALONG(tx, argmax, AnyArray)
TEXELATE_ALONG(tx, count_nonzero, AnyArray)
TEXELATE_ALONG(tx, nansum, Array<T>)
TEXELATE_ALONG(tx, nanprod, Array<T>)
TEXELATE_ALONG(tx, nanmean, Array<T>)
TEXELATE_ALONG(tx, nanmin, Array<T>)
TEXELATE_ALONG(tx, nanmax, Array<T>)
TEXELATE_ALONG(tx, nanvar, Array<T>)
TEXELATE_ALONG(tx, nanstd, Array<T>)
TEXELATE_ALONG(tx, nanargmin, Array<T>)
TEXELATE_ALONG(tx, nanargmax, Array<T>)
namespace dynamic {
TEXELATE_ALONG(dynamic, sum, AnyArray)
TEXELATE_ALONG(dynamic, prod, AnyArray)
TEXELATE_ALONG(dynamic, sum64, AnyArray)
TEXELATE_ALONG(dynamic, prod64, AnyArray)
TEXELATE_ALONG(dynamic, min, AnyArray)
TEXELATE_ALONG(dynamic, max, AnyArray)
TEXELATE_ALONG(dynamic, argmin, AnyArray)
TEXELATE_ALONG(dynamic, argmax, AnyArray)
TEXELATE_ALONG(dynamic, count_nonzero, AnyArray)
TEXELATE_ALONG(dynamic, mean, AnyArray)
TEXELATE_ALONG(dynamic, var, AnyArray)
TEXELATE_ALONG(dynamic, stddev, AnyArray)
#undef TEXELATE_ALONG
#undef TEXELATE_ALONG_FOR
template <std::same_as<detail::AxisList> List = detail::AxisList>
AnyArray dot(const AnyArray& a, const AnyArray& b, List axes) {
    return dynamic::dot(a, b, {detail::listed(axes)});
}
} // namespace dynamic
template <Element A, Element B, std::same_as<detail::AxisList> List = detail::AxisList>
auto dot(const Array<A>& a, const Array<B>& b, List axes) {
    return tx::dot(a, b, {detail::listed(axes)});
}
/// A norm's list is {ord, axis}. So {0, 1}, which reads as two axes, is refused: write {.axis = {0, 1}}.
template <std::derived_from<AnyArray> X> void norm(const X& x, detail::NameTheFieldsOrdAndAxis) = delete;

} // namespace tx
