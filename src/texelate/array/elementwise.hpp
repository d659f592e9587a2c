// Elementwise functions and operators, with numpy's names, broadcasting and meanings.
// Each function is an object, so it can also be passed to an algorithm: tx::reduce(x, 0.0f, tx::maximum).
#pragma once

#include <texelate/array/promotion.hpp>

#include <string_view>

namespace tx {

namespace dynamic {
/// A single value of the given type; throws an ArgumentError if an integer type cannot hold it.
AnyArray scalar(Number value, DType dtype);
/// Applies the operation with the given name from graph/operations.hpp.
AnyArray apply(std::string_view name, const std::vector<AnyArray>& operands);
/// The same for an array and a number, which is not rounded before it is compared with integers or added to them.
AnyArray apply_with_number(std::string_view name, const AnyArray& x, Number number, bool number_first);
/// The type in which an array and a number meet.
inline DType number_type(DType array, Number number) { return promote(array, number.kind()); }
/// Complex numbers with the given parts, which broadcast.
AnyArray make_complex(const AnyArray& real_part, const AnyArray& imaginary_part);
/// Elements of a where the condition holds, and of b elsewhere.
AnyArray where(const AnyArray& condition, const AnyArray& a, const AnyArray& b);
} // namespace dynamic

namespace detail {

/// An operand as an array; a number takes the given type.
template <Operand T> AnyArray operand(const T& x, DType dtype) {
    if constexpr (is_array<T>) {
        return x;
    } else {
        return dynamic::scalar(x, dtype);
    }
}

/// An argument of users' GLSL. A number keeps all its digits here; the callee rounds it if it works in float32.
template <Operand T> AnyArray argument(const T& x) {
    if constexpr (std::integral<T> && sizeof(T) == 8) {
        if (!std::in_range<std::int32_t>(x)) return operand(x, std::is_signed_v<T> ? DType::int64 : DType::uint64);
    }
    return operand(x, OneOf<T, double, long double> ? DType::float64 : kind_of<T>());
}

template <class T, class U> Array<T> same_type(const Array<U>& result) {
    static_assert(std::is_same_v<T, U>, "the result has another element type than the array; convert one with astype");
    return {result.engine(), result.node()};
}

template <class A, class B = A> struct Last : std::type_identity<B> {};

template <graph::Rule R, int Arity> struct Elementwise {
    std::string_view name;

    template <class A, class... B>
    requires(Operands<A, B...> && 1 + sizeof...(B) == Arity) auto operator()(const A& a, const B&... b) const {
        constexpr DType common = common_kind<A, typename Last<A, B...>::type, R>();
        static_assert(graph::accepts(R, common), "this operation is not defined for this element type");
        using Result = Array<ElementOf<graph::result_type(R, common), A, B...>>;
        if constexpr (!is_array<A>) {
            return Result(with_number(b..., a, true, common));
        } else if constexpr ((is_array<B> && ...)) {
            return Result(dynamic::apply(name, {a, b...}));
        } else {
            return Result(with_number(a, b..., false, common));
        }
    }

    // For the library's own use. Bools take the type of the number.
    AnyArray with_number(const AnyArray& x, Number number, bool number_first, DType common) const {
        const bool converts = x.dtype() == DType::boolean && (common == DType::uint32 || common == DType::complex128);
        return dynamic::apply_with_number(name, converts ? dynamic::astype(x, common) : x, number, number_first);
    }
};

} // namespace detail

#define TEXELATE_FUNCTION(name, arity, rule, file)                                                                     \
    inline constexpr detail::Elementwise<graph::Rule::rule, arity> name{#name};                                        \
    namespace adl {                                                                                                    \
    template <class... Ts>                                                                                             \
    requires detail::Operands<Ts...>                                                                                   \
    auto name(const Ts&... xs) { return tx::name(xs...); }                                                             \
    }
TEXELATE_OPERATIONS(TEXELATE_FUNCTION)
#undef TEXELATE_FUNCTION

/// Thrust's names for the same operations.
inline constexpr auto plus = add;
inline constexpr auto minus = subtract;
inline constexpr auto multiplies = multiply;
inline constexpr auto divides = divide;
inline constexpr auto negate = negative;

/// Elements of a where the condition holds, and of b elsewhere. This is the `if` of a traced lambda.
template <Element C, detail::Operand A, detail::Operand B>
auto where(const Array<C>& condition, const A& a, const B& b) {
    constexpr DType common = detail::common_kind<A, B>();
    return Array<detail::CommonElement<A, B>>(
        dynamic::where(condition, detail::operand(a, common), detail::operand(b, common)));
}

/// Each element brought into [lowest, highest]; NaN stays NaN.
template <Element T, detail::Operand A, detail::Operand B>
auto clip(const Array<T>& x, const A& lowest, const B& highest) {
    return minimum(maximum(x, lowest), highest);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TEXELATE_OPERATOR(symbol, function)                                                                            \
    template <class A, class B>                                                                                        \
    requires detail::Operands<A, B>                                                                                    \
    auto operator symbol(const A& a, const B& b) { return function(a, b); }
#define TEXELATE_ASSIGNING_OPERATOR(symbol, function)                                                                  \
    TEXELATE_OPERATOR(symbol, function)                                                                                \
    template <Element T, detail::Operand B> Array<T>& operator symbol##=(Array<T>& a, const B& b) {                    \
        return a = detail::same_type<T>(function(a, b));                                                               \
    }
// NOLINTEND(bugprone-macro-parentheses)
TEXELATE_ASSIGNING_OPERATOR(+, add)
TEXELATE_ASSIGNING_OPERATOR(-, subtract)
TEXELATE_ASSIGNING_OPERATOR(*, multiply)
TEXELATE_ASSIGNING_OPERATOR(/, divide)
TEXELATE_ASSIGNING_OPERATOR(%, remainder)
TEXELATE_ASSIGNING_OPERATOR(&, bitwise_and)
TEXELATE_ASSIGNING_OPERATOR(|, bitwise_or)
TEXELATE_ASSIGNING_OPERATOR(^, bitwise_xor)
TEXELATE_ASSIGNING_OPERATOR(<<, bitwise_left_shift)
TEXELATE_ASSIGNING_OPERATOR(>>, bitwise_right_shift)
TEXELATE_OPERATOR(==, equal_to)
TEXELATE_OPERATOR(!=, not_equal_to)
TEXELATE_OPERATOR(<, less)
TEXELATE_OPERATOR(<=, less_equal)
TEXELATE_OPERATOR(>, greater)
TEXELATE_OPERATOR(>=, greater_equal)
TEXELATE_OPERATOR(&&, logical_and)
TEXELATE_OPERATOR(||, logical_or)
#undef TEXELATE_ASSIGNING_OPERATOR
#undef TEXELATE_OPERATOR

template <Element T> Array<T> operator+(const Array<T>& x) { return x; }
template <Element T> Array<T> operator-(const Array<T>& x) { return negative(x); }
template <Element T> Array<T> operator~(const Array<T>& x) { return bitwise_invert(x); }
template <Element T> Array<bool> operator!(const Array<T>& x) { return logical_not(x); }

} // namespace tx
