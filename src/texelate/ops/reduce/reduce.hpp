// Thrust's general reductions. They take arrays as flat, wait for the GPU and return host values.
// As in Thrust, an operator must be associative and commutative, and the initial value is used exactly once.
#pragma once

#include <texelate/array/tracing.hpp>
#include <texelate/ops/reduce/reductions.hpp>

namespace tx {

namespace dynamic {
/// init op x[0] op x[1] and so on, lazily; x is converted to the type of init.
AnyArray reduce(const AnyArray& x, const AnyArray& init, const Binary& op);
/// Whether `op` is plain addition for the type.
bool is_addition(const Binary& op, DType dtype);
/// Whether `op` is plain multiplication for the type.
bool is_multiplication(const Binary& op, DType dtype);
} // namespace dynamic

/// The elements combined by `op`, starting from `init`, in the type of `init`. An integer result is an int64_t, and is
/// exact when `op` is addition. Multiplication from a 64-bit `init` works in 64 bits, and other operators in 32.
/// An array of a 64-bit or complex type is reduced in that type, if `init` is of no higher kind.
template <Element T, class Init, class Op = decltype(plus)> auto reduce(const Array<T>& x, Init init, Op op = plus) {
    constexpr bool wide = detail::is_wide(dtype_of<T>);
    constexpr bool integer = std::integral<Init> && !std::same_as<Init, bool> && !wide;
    constexpr DType dtype = wide                                        ? detail::common_kind<Array<T>, Init>()
                            : integer && std::same_as<T, std::uint32_t> ? DType::uint32
                                                                        : detail::common_kind<Init>();
    using State = detail::ElementOf<dtype, T, Init>;
    using Result = std::conditional_t<integer, std::int64_t, State>;
    const dynamic::Binary combine = detail::binary<State>(op);
    if constexpr (integer) {
        if (dynamic::is_addition(combine, dtype))
            return static_cast<Result>(init) + dynamic::sum64(x.template astype<State>()).item();
        if (sizeof(Init) == 8 && dynamic::is_multiplication(combine, dtype)) {
            const std::uint64_t product = dynamic::prod64(x.template astype<State>()).to_unsigned()[0];
            return static_cast<Result>(static_cast<std::uint64_t>(init) * product);
        }
    }
    return static_cast<Result>(Array<State>(dynamic::reduce(x, detail::operand(init, dtype), combine)).item());
}

/// The sum of the elements.
template <Element T> auto reduce(const Array<T>& x) { return sum(x).item(); }

/// reduce() of f(x), in one pass.
template <Element T, class F, class Init, class Op> auto transform_reduce(const Array<T>& x, F f, Init init, Op op) {
    return reduce(transform(x, f), init, op);
}

/// reduce() of product(a[i], b[i]), in one pass.
template <Element A, Element B, class Init, class Op = decltype(plus), class Product = decltype(multiplies)>
auto inner_product(const Array<A>& a, const Array<B>& b, Init init, Op op = plus, Product product = multiplies) {
    detail::expect_same_shape("inner_product", a, b);
    return reduce(transform(a, b, product), init, op);
}
template <Element A, Element B> auto inner_product(const Array<A>& a, const Array<B>& b) {
    detail::expect_same_shape("inner_product", a, b);
    return reduce(a * b);
}

/// The number of elements that satisfy the predicate.
template <Element T, class Predicate> std::int64_t count_if(const Array<T>& x, Predicate test) {
    return count_nonzero(transform(x, test)).item();
}

/// The number of elements equal to `value`.
template <Element T, class V> std::int64_t count(const Array<T>& x, V value) {
    return count_nonzero(x == value).item();
}

/// Whether every element satisfies the predicate; true for none.
template <Element T, class Predicate> bool all_of(const Array<T>& x, Predicate test) {
    return all(transform(x, test)).item();
}

/// Whether some element satisfies the predicate.
template <Element T, class Predicate> bool any_of(const Array<T>& x, Predicate test) {
    return any(transform(x, test)).item();
}

/// Whether no element satisfies the predicate.
template <Element T, class Predicate> bool none_of(const Array<T>& x, Predicate test) { return !any_of(x, test); }

/// Whether two arrays have one shape, and `same` holds for every pair of elements.
template <Element A, Element B, class Same = decltype(equal_to)>
bool equal(const Array<A>& a, const Array<B>& b, Same same = equal_to) {
    return a.shape() == b.shape() && all(transform(a, b, same)).item();
}

} // namespace tx
