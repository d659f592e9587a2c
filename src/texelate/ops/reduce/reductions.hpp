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
/// Bools are summed and multiplied as int32; integers wrap.
AnyArray sum(const AnyArray& x, const ReduceOptions& options = {});
AnyArray prod(const AnyArray& x, const ReduceOptions& options = {});
/// Sums and products of integers or bools in 64 bits.
Int64Array sum64(const AnyArray& x, const ReduceOptions& options = {});
Int64Array prod64(const AnyArray& x, const ReduceOptions& options = {});
AnyArray min(const AnyArray& x, const ReduceOptions& options = {});
AnyArray max(const AnyArray& x, const ReduceOptions& options = {});
/// With skip_nan, a slice that is all NaN gives -1.
Int64Array argmin(const AnyArray& x, const ReduceOptions& options = {});
Int64Array argmax(const AnyArray& x, const ReduceOptions& options = {});
Int64Array count_nonzero(const AnyArray& x, const ReduceOptions& options = {});
AnyArray dot(const AnyArray& a, const AnyArray& b, const ReduceOptions& options = {});
/// Counts or positions along the axes of x as int32; throws a LimitError if those axes are too long for that.
Array<std::int32_t> along_axes(const char* operation, const Int64Array& result, const AnyArray& x, const Axes& axes);
} // namespace dynamic

namespace detail {
template <Element T> using SumOf = Array<std::conditional_t<std::same_as<T, bool>, std::int32_t, T>>;
inline ReduceOptions skipping(ReduceOptions options) {
    options.skip_nan = true;
    return options;
}
} // namespace detail

/// The sum along axes. Integers wrap at 32 bits here; dynamic::sum64 keeps 64.
template <Element T> detail::SumOf<T> sum(const Array<T>& x, const ReduceOptions& options) {
    return detail::SumOf<T>(dynamic::sum(x, options));
}
/// The sum of all elements: an Array<float>, or for other types an Int64Array.
template <Element T> auto sum(const Array<T>& x) {
    if constexpr (std::same_as<T, float>) {
        return sum(x, {});
    } else {
        return dynamic::sum64(x);
    }
}

/// The product along axes.
template <Element T> detail::SumOf<T> prod(const Array<T>& x, const ReduceOptions& options) {
    return detail::SumOf<T>(dynamic::prod(x, options));
}
/// The product of all elements: an Array<float>, or for other types an Int64Array.
template <Element T> auto prod(const Array<T>& x) {
    if constexpr (std::same_as<T, float>) {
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
    return detail::SumOf<detail::ElementOf<promote(dtype_of<A>, dtype_of<B>)>>(dynamic::dot(a, b, options));
}

// numpy's names for the forms that leave NaN out.
inline Array<float> nansum(const Array<float>& x, const ReduceOptions& o = {}) { return sum(x, detail::skipping(o)); }
inline Array<float> nanprod(const Array<float>& x, const ReduceOptions& o = {}) { return prod(x, detail::skipping(o)); }
inline Array<float> nanmean(const Array<float>& x, const ReduceOptions& o = {}) { return mean(x, detail::skipping(o)); }
inline Array<float> nanmin(const Array<float>& x, const ReduceOptions& o = {}) { return min(x, detail::skipping(o)); }
inline Array<float> nanmax(const Array<float>& x, const ReduceOptions& o = {}) { return max(x, detail::skipping(o)); }
inline Array<float> nanvar(const Array<float>& x, const VarianceOptions& o = {}) {
    return var(x, {o.axis, o.keepdims, true, o.ddof});
}
inline Array<float> nanstd(const Array<float>& x, const VarianceOptions& o = {}) {
    return stddev(x, {o.axis, o.keepdims, true, o.ddof});
}
/// These wait for the GPU, and throw an ArgumentError if a slice is all NaN.
Int64Array nanargmin(const Array<float>& x);
Int64Array nanargmax(const Array<float>& x);
Array<std::int32_t> nanargmin(const Array<float>& x, const ReduceOptions& options);
Array<std::int32_t> nanargmax(const Array<float>& x, const ReduceOptions& options);

// Each reduction also takes a bare list of axes: sum(x, {0, 1}) is sum(x, {.axis = {0, 1}}).
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TEXELATE_ALONG(space, name, Operand)                                                                           \
    template <Element T = float, std::same_as<detail::AxisList> List = detail::AxisList>                               \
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
TEXELATE_ALONG(tx, any, AnyArray)
TEXELATE_ALONG(tx, all, AnyArray)
TEXELATE_ALONG(tx, argmin, AnyArray)
TEXELATE_ALONG(tx, argmax, AnyArray)
TEXELATE_ALONG(tx, count_nonzero, AnyArray)
TEXELATE_ALONG(tx, nansum, Array<float>)
TEXELATE_ALONG(tx, nanprod, Array<float>)
TEXELATE_ALONG(tx, nanmean, Array<float>)
TEXELATE_ALONG(tx, nanmin, Array<float>)
TEXELATE_ALONG(tx, nanmax, Array<float>)
TEXELATE_ALONG(tx, nanvar, Array<float>)
TEXELATE_ALONG(tx, nanstd, Array<float>)
TEXELATE_ALONG(tx, nanargmin, Array<float>)
TEXELATE_ALONG(tx, nanargmax, Array<float>)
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
#undef TEXELATE_ALONG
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
