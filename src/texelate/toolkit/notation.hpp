// Operators and short names for arrays whose type is known only at run time, so that a library writes each method
// once for all types. Not part of the public API.
#pragma once

#include <texelate/array/creation.hpp>
#include <texelate/array/manipulation.hpp>
#include <texelate/ops/reduce/reductions.hpp>

#include <complex>
#include <functional>

namespace tx::toolkit {

using dynamic::astype, dynamic::at, dynamic::broadcast_to, dynamic::concatenate, dynamic::diagonal, dynamic::dot;
using dynamic::expand_dims, dynamic::max, dynamic::min, dynamic::prod, dynamic::replace, dynamic::reshape;
using dynamic::slice, dynamic::sum, dynamic::take, dynamic::take_along_axis, dynamic::transpose;
using tx::detail::floating_type, tx::detail::has_doubles, tx::detail::is_complex, tx::detail::is_floating;
using tx::detail::is_wide, tx::detail::part_type;

struct Elementwise {
    std::string_view name;

    AnyArray operator()(const AnyArray& x) const { return dynamic::apply(name, {x}); }
    AnyArray operator()(const AnyArray& a, const AnyArray& b) const { return dynamic::apply(name, {a, b}); }
    AnyArray operator()(const AnyArray& a, Number b) const { return dynamic::apply_with_number(name, a, b, false); }
    AnyArray operator()(Number a, const AnyArray& b) const { return dynamic::apply_with_number(name, b, a, true); }
};

inline constexpr Elementwise abs{"abs"}, conj{"conj"}, floor{"floor"}, hypot{"hypot"}, imag{"imag"},
    isfinite{"isfinite"}, isnan{"isnan"}, log{"log"}, maximum{"maximum"}, minimum{"minimum"}, real{"real"},
    round{"round"}, sign{"sign"}, sqrt{"sqrt"}, trunc{"trunc"};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TEXELATE_OPERATOR(symbol, name)                                                                                \
    template <class A, class B>                                                                                        \
    requires tx::detail::OneOf<AnyArray, A, B> AnyArray operator symbol(const A& a, const B& b) {                      \
        return Elementwise{name}(a, b);                                                                                \
    }
// NOLINTEND(bugprone-macro-parentheses)
TEXELATE_OPERATOR(+, "add")
TEXELATE_OPERATOR(-, "subtract")
TEXELATE_OPERATOR(*, "multiply")
TEXELATE_OPERATOR(/, "divide")
TEXELATE_OPERATOR(&, "bitwise_and")
TEXELATE_OPERATOR(==, "equal_to")
TEXELATE_OPERATOR(!=, "not_equal_to")
TEXELATE_OPERATOR(<, "less")
TEXELATE_OPERATOR(<=, "less_equal")
TEXELATE_OPERATOR(>, "greater")
TEXELATE_OPERATOR(>=, "greater_equal")
TEXELATE_OPERATOR(&&, "logical_and")
TEXELATE_OPERATOR(||, "logical_or")
#undef TEXELATE_OPERATOR
inline AnyArray operator-(const AnyArray& x) { return Elementwise{"negative"}(x); }
inline AnyArray operator!(const AnyArray& x) { return Elementwise{"logical_not"}(x); }

/// tx::where, in which a number takes the type of the other choice.
inline constexpr struct {
    AnyArray operator()(const AnyArray& condition, const AnyArray& a, const AnyArray& b) const {
        return dynamic::where(condition, a, b);
    }
    AnyArray operator()(const AnyArray& condition, const AnyArray& a, Number b) const {
        return dynamic::where(condition, a, dynamic::scalar(b, a.dtype()));
    }
    AnyArray operator()(const AnyArray& condition, Number a, const AnyArray& b) const {
        return dynamic::where(condition, dynamic::scalar(a, b.dtype()), b);
    }
} where;

/// A reduction that keeps its axes, so that the result broadcasts against the input.
inline ReduceOptions along(Axes axes) { return {.axis = std::move(axes), .keepdims = true}; }
/// The same over each matrix of a stack.
inline ReduceOptions each_matrix() { return along({-2, -1}); }
/// Euclidean lengths along axes, which are kept.
inline AnyArray lengths(const AnyArray& x, Axes axes) {
    return dynamic::norm(x, {.axis = std::move(axes), .keepdims = true});
}

/// 0, 1 and so on, short of `count`, in the context of another array.
inline AnyArray numbers(const AnyArray& beside, std::int64_t count) { return arange(beside.context(), count); }
/// An array of one value, in the context and the type of another.
inline AnyArray filled(const AnyArray& like, const Shape& shape, Number value) {
    return dynamic::full(like.context(), shape, value, like.dtype());
}

/// A slice along one axis.
AnyArray slice_along(const AnyArray& x, int axis, const Slice& part);
/// The array cut short, or padded with zeros, to a length along an axis.
AnyArray resized(const AnyArray& x, int axis, std::int64_t length);
/// The array with three axes: all those before one, that one, and all those after it.
AnyArray around(const AnyArray& x, int axis);
/// Calls a function on parts of at most `most` along an axis, and joins its results along that axis.
AnyArray in_tiles(const AnyArray& x, int axis, std::int64_t most,
                  const std::function<AnyArray(const AnyArray&)>& function);
/// The elements in a full page of an array's context. A kernel can read only a few pages.
inline std::int64_t page_of(const AnyArray& x) { return x.context().limits().page_elements(); }

/// float64, or float32 if the driver has no doubles.
inline DType widest_real(const AnyArray& x) { return x.context().has_float64() ? DType::float64 : DType::float32; }
/// The narrower of float32 and float64 that holds every element of x; 64-bit integers get float64.
inline DType exact_real(const AnyArray& x) {
    return is_floating(x.dtype()) || traits(x.dtype()).bytes < 4 ? floating_type(x.dtype()) : DType::float64;
}
/// Throws a TypeError for a complex array.
void expect_real(std::string_view operation, const AnyArray& x);

/// Evaluates x. The planner stores reductions, products and kernels by itself, so this is for a loop's state, and for
/// an expression that many passes would each have to compile and compute.
inline AnyArray stored(const AnyArray& x) {
    dynamic::evaluate({x});
    return x;
}

/// x[slices] = values, as Array::assign.
inline void assign(AnyArray& x, const std::vector<Slice>& slices, const AnyArray& values) {
    if (!dynamic::replace_in_place(x, slices, values)) x = stored(replace(x, slices, values));
}

// These wait for the GPU.

/// Whether any element is non-zero.
inline bool holds_any(const AnyArray& x) { return any(x).item(); }
/// Whether no element is NaN or infinite.
inline bool is_finite(const AnyArray& x) { return all(isfinite(stored(x))).item(); }
/// The elements of a floating array.
std::vector<std::complex<double>> to_host(const AnyArray& x);
/// The only element of a real one.
inline double to_double(const AnyArray& x) { return to_host(x).at(0).real(); }
/// Uploads values in a floating type, which if it is real takes their real parts.
AnyArray from_host(const Context& gpu, const std::vector<std::complex<double>>& values, const Shape& shape,
                   DType dtype);

} // namespace tx::toolkit

/// Brings the notation into a library's namespace. Only a using-declaration hides the typed function of the same name.
#define TEXELATE_USE_NOTATION                                                                                          \
    using namespace toolkit;                                                                                           \
    using toolkit::abs, toolkit::conj, toolkit::floor, toolkit::hypot, toolkit::imag, toolkit::isfinite,               \
        toolkit::isnan, toolkit::log, toolkit::maximum, toolkit::minimum, toolkit::real, toolkit::round,               \
        toolkit::sign, toolkit::sqrt, toolkit::trunc, toolkit::where
