// Elementwise functions and operators, with numpy's names, broadcasting and meanings.
// Each function is an object, so it can also be passed to an algorithm: tx::reduce(x, 0.0f, tx::maximum).
#pragma once

#include <texelate/array/array.hpp>
#include <texelate/graph/operations.hpp>

#include <string_view>
#include <type_traits>

namespace tx {

namespace dynamic {
/// A single value of the given type; throws an ArgumentError if an integer type cannot hold it.
AnyArray scalar(double value, DType dtype);
/// Applies the operation with the given name from graph/operations.hpp.
AnyArray apply(std::string_view name, const std::vector<AnyArray>& operands);
/// The same for an array and a real number, which is not rounded before it is compared with integers or added to them.
AnyArray apply_with_number(std::string_view name, const AnyArray& x, double number, bool number_first);
/// Elements of a where the condition holds, and of b elsewhere.
AnyArray where(const AnyArray& condition, const AnyArray& a, const AnyArray& b);
} // namespace dynamic

namespace detail {

template <class T> inline constexpr bool is_array = false;
template <class T> inline constexpr bool is_array<Array<T>> = true;

/// An array or a C++ number.
template <class T>
concept Operand = is_array<T> || std::is_arithmetic_v<T>;

/// Operands of which at least one is an array.
template <class... Ts>
concept Operands = (Operand<Ts> && ...) && (is_array<Ts> || ...);

/// The type of an array's elements, or the narrowest kind that a number needs, so that `unsigned_array + 1` stays
/// unsigned.
template <Operand T> constexpr DType kind_of() {
    if constexpr (is_array<T>) return dtype_of<typename T::value_type>;
    if constexpr (Element<T> && !std::same_as<T, std::uint32_t>) return dtype_of<T>;
    return std::floating_point<T> ? DType::float32 : DType::int32;
}

/// The type in which operands meet. An unsigned number counts as uint32 unless it meets signed values.
template <class... Ts> constexpr DType common_kind() {
    const DType common = std::max({kind_of<Ts>()...});
    const bool only_unsigned = ((kind_of<Ts>() == DType::boolean || std::same_as<Ts, std::uint32_t>)&&...);
    return common == DType::int32 && only_unsigned ? DType::uint32 : common;
}

template <DType D>
using ElementOf = std::conditional_t<
    D == DType::float32, float,
    std::conditional_t<D == DType::int32, std::int32_t, std::conditional_t<D == DType::uint32, std::uint32_t, bool>>>;

/// An operand as an array; a number takes the given type.
template <Operand T> AnyArray operand(const T& x, DType dtype) {
    if constexpr (is_array<T>) {
        return x;
    } else {
        return dynamic::scalar(static_cast<double>(x), dtype);
    }
}

template <graph::Rule R, int Arity> struct Elementwise {
    std::string_view name;

    template <class... Ts>
    requires(Operands<Ts...> && sizeof...(Ts) == Arity) auto operator()(const Ts&... xs) const {
        constexpr DType common = common_kind<Ts...>();
        static_assert(graph::accepts(R, common), "this operation is not defined for this element type");
        using Result = Array<ElementOf<graph::result_type(R, common)>>;
        if constexpr ((std::floating_point<Ts> || ...)) {
            return Result(with_number(xs...));
        } else {
            return Result(dynamic::apply(name, {operand(xs, graph::operand_type(R, common))...}));
        }
    }

    // For the library's own use.
    AnyArray with_number(const AnyArray& x, std::floating_point auto number) const {
        return dynamic::apply_with_number(name, x, static_cast<double>(number), false);
    }
    AnyArray with_number(std::floating_point auto number, const AnyArray& x) const {
        return dynamic::apply_with_number(name, x, static_cast<double>(number), true);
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
    return Array<detail::ElementOf<common>>(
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
        return a = function(a, b);                                                                                     \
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
