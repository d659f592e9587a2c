// Turning users' generic lambdas into GLSL, by calling them with lazy arrays in place of numbers.
#pragma once

#include <texelate/array/elementwise.hpp>
#include <texelate/array/manipulation.hpp>

#include <functional>

namespace tx {

namespace dynamic {
/// An operator or comparator of two values, as a function of two lazy single-element arrays.
using Binary = std::function<AnyArray(const AnyArray&, const AnyArray&)>;
} // namespace dynamic

namespace detail {

/// Calls a user's function on arrays. std::less<float> and its kin are swapped for their generic forms.
template <class F, class... Ts> auto call(const F& f, const Ts&... xs) { return f(xs...); }
template <template <class> class F, Element T, class... Ts>
requires requires { typename F<void>::is_transparent; }
auto call(const F<T>&, const Ts&... xs) { return F<void>{}(xs...); }

/// Applies a user's function to arrays of one shape. The result has that shape even if it ignores its arguments.
template <class F, Element T, class... Ts> auto map(const F& f, const Array<T>& x, const Ts&... others) {
    const auto result = call(f, x, others...);
    using Result = std::remove_const_t<decltype(result)>;
    static_assert(Operand<Result>, "a traced function must return a traced value or a number");
    constexpr DType dtype = common_kind<Result>();
    const AnyArray any = operand(result, dtype);
    const AnyArray placed(any.engine() ? any.engine() : x.engine(), any.node());
    return Array<CommonElement<Result>>(dynamic::broadcast_to(placed, x.shape()));
}

/// A user's function of two values of type T, with its types erased.
template <Element T, class F> dynamic::Binary binary(F f) {
    return [f](const AnyArray& a, const AnyArray& b) -> AnyArray { return map(f, Array<T>(a), Array<T>(b)); };
}

/// Throws a ShapeError unless two arrays have the same shape.
void expect_same_shape(std::string_view operation, const AnyArray& a, const AnyArray& b);

} // namespace detail

/// f applied to each element, lazily. f is a generic lambda such as [](auto v) { return v * v; }.
template <Element T, class F> auto transform(const Array<T>& x, const F& f) { return detail::map(f, x); }

/// f applied to each pair of elements of two arrays of one shape.
template <Element A, Element B, class F> auto transform(const Array<A>& a, const Array<B>& b, const F& f) {
    detail::expect_same_shape("transform", a, b);
    return detail::map(f, a, b);
}

} // namespace tx
