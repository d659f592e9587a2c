// The rules of core/dtype.hpp at compile time, by which the typed functions know their results' types.
#pragma once

#include <texelate/array/array.hpp>
#include <texelate/graph/operations.hpp>

#include <type_traits>

namespace tx::detail {

template <class T> inline constexpr bool is_array = false;
template <class T> inline constexpr bool is_array<Array<T>> = true;

/// An array or a C++ number.
template <class T>
concept Operand = is_array<T> || Numeric<T>;

/// Operands of which at least one is an array.
template <class... Ts>
concept Operands = (Operand<Ts> && ...) && (is_array<Ts> || ...);

/// The type of an array's elements. A number alone is a 32-bit one of its kind, unless it is complex.
template <Operand T> constexpr DType kind_of() {
    if constexpr (is_array<T>) {
        return dtype_of<typename T::value_type>;
    } else if constexpr (OneOf<T, std::uint32_t> || Complex<T>) {
        return dtype_of<T>;
    } else {
        return promote(DType::boolean, kind_of_number<T>());
    }
}

/// The type in which one or two operands meet. A number leaves an array's type as it is if it can, so that
/// `unsigned_array + 1` stays unsigned.
template <class A, class B = A, graph::Rule R = graph::Rule::any> constexpr DType common_kind() {
    constexpr DType a = kind_of<A>(), b = kind_of<B>();
    if constexpr (is_array<A> && is_array<B>) return graph::common_type(R, a, b);
    if constexpr (is_array<A>) return a == DType::boolean ? b : promote(a, traits(b).kind);
    if constexpr (is_array<B>) return b == DType::boolean ? a : promote(b, traits(a).kind);
    return is_integer(a) && is_integer(b) && a != b ? DType::int32 : promote(a, b);
}

/// The complex type with parts of type R, named after a complex operand.
template <class R, class... Ts> struct ComplexOf;
template <class R, class T, class... Ts> struct ComplexOf<R, T, Ts...> : ComplexOf<R, Ts...> {};
template <class R, class T, class... Ts> struct ComplexOf<R, Array<T>, Ts...> : ComplexOf<R, T, Ts...> {};
template <class R, template <class> class Z, class T, class... Ts>
requires Complex<Z<T>>
struct ComplexOf<R, Z<T>, Ts...> : std::type_identity<Z<R>> {
};

template <DType D, class T, class... Ts> constexpr auto first_with() {
    if constexpr (dtype_of<T> == D) {
        return T{};
    } else {
        return first_with<D, Ts...>();
    }
}

template <DType D, class... Ts> constexpr auto element_with() {
    if constexpr (is_complex(D)) {
        return typename ComplexOf<decltype(element_with<part_type(D)>()), Ts...>::type{};
    } else {
        return first_with<D, float, bool, std::int32_t, std::uint32_t, double, std::int64_t, std::uint64_t, std::int8_t,
                          std::uint8_t, std::int16_t, std::uint16_t>();
    }
}

/// The C++ type of a DType that operands of the types Ts give.
template <DType D, class... Ts> using ElementOf = decltype(element_with<D, Ts...>());

/// The element type in which one or two operands meet.
template <class... Ts> using CommonElement = ElementOf<common_kind<Ts...>(), Ts...>;

} // namespace tx::detail
