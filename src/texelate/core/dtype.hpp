// The element types of arrays: how each is stored, what GLSL calls it, and how they mix.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

namespace tx {

/// The element types, which are those of the Python array API standard.
enum class DType {
    boolean,
    int32,
    uint32,
    float32,
    int8,
    uint8,
    int16,
    uint16,
    int64,
    uint64,
    float64,
    complex64,
    complex128
};

/// The families of types. Each can hold the values of those before it, if not always exactly.
enum class TypeKind { boolean, unsigned_integer, signed_integer, real, complex };

struct TypeTraits {
    DType dtype;
    /// numpy's name.
    std::string_view name;
    TypeKind kind;
    /// The size on the host.
    int bytes;
    /// On the GPU an element takes 32 bits in each of so many textures, its planes, which have the type `plane`.
    int planes;
    DType plane;
    /// The GLSL type in which it is computed.
    std::string_view glsl;
};

// clang-format off
inline constexpr TypeTraits type_table[] = {
    {DType::boolean,    "bool",       TypeKind::boolean,           1, 1, DType::boolean, "bool"},
    {DType::int32,      "int32",      TypeKind::signed_integer,    4, 1, DType::int32,   "int"},
    {DType::uint32,     "uint32",     TypeKind::unsigned_integer,  4, 1, DType::uint32,  "uint"},
    {DType::float32,    "float32",    TypeKind::real,              4, 1, DType::float32, "float"},
    {DType::int8,       "int8",       TypeKind::signed_integer,    1, 1, DType::int32,   "int"},
    {DType::uint8,      "uint8",      TypeKind::unsigned_integer,  1, 1, DType::uint32,  "uint"},
    {DType::int16,      "int16",      TypeKind::signed_integer,    2, 1, DType::int32,   "int"},
    {DType::uint16,     "uint16",     TypeKind::unsigned_integer,  2, 1, DType::uint32,  "uint"},
    {DType::int64,      "int64",      TypeKind::signed_integer,    8, 2, DType::uint32,  "Int64"},
    {DType::uint64,     "uint64",     TypeKind::unsigned_integer,  8, 2, DType::uint32,  "UInt64"},
    {DType::float64,    "float64",    TypeKind::real,              8, 2, DType::uint32,  "double"},
    {DType::complex64,  "complex64",  TypeKind::complex,           8, 2, DType::uint32,  "Complex64"},
    {DType::complex128, "complex128", TypeKind::complex,          16, 4, DType::uint32,  "Complex128"}};
// clang-format on

constexpr const TypeTraits& traits(DType dtype) { return type_table[static_cast<int>(dtype)]; }

/// numpy's name for a type.
inline std::string to_text(DType dtype) { return std::string(traits(dtype).name); }

namespace detail {

constexpr bool is_integer(TypeKind kind) {
    return kind == TypeKind::signed_integer || kind == TypeKind::unsigned_integer;
}
constexpr bool is_integer(DType dtype) { return is_integer(traits(dtype).kind); }
constexpr bool is_signed(DType dtype) { return traits(dtype).kind == TypeKind::signed_integer; }
/// Whether the type is real or complex.
constexpr bool is_floating(DType dtype) { return traits(dtype).kind >= TypeKind::real; }
constexpr bool is_complex(DType dtype) { return traits(dtype).kind == TypeKind::complex; }
/// Whether an element takes several planes.
constexpr bool is_wide(DType dtype) { return traits(dtype).planes > 1; }
/// Whether an integer is held in more bits than it has.
constexpr bool is_narrow(DType dtype) { return is_integer(dtype) && traits(dtype).bytes < 4; }
/// Whether its arithmetic needs the driver's doubles.
constexpr bool has_doubles(DType dtype) { return dtype == DType::float64 || dtype == DType::complex128; }

/// The type of that kind and size, which must exist.
constexpr DType type_with(TypeKind kind, int bytes) {
    const TypeTraits* row = type_table;
    while (row->kind != kind || row->bytes != bytes) ++row;
    return row->dtype;
}

/// The type of a complex number's parts; any other type is its own.
constexpr DType part_type(DType dtype) {
    return is_complex(dtype) ? type_with(TypeKind::real, traits(dtype).bytes / 2) : dtype;
}

/// The type in which a floating function takes these values.
constexpr DType floating_type(DType dtype) {
    return is_floating(dtype) ? dtype : is_wide(dtype) ? DType::float64 : DType::float32;
}

/// The type of a sum or a product: bools and small integers are widened to 32 bits.
constexpr DType sum_type(DType dtype) {
    return dtype == DType::boolean ? DType::int32 : is_narrow(dtype) ? traits(dtype).plane : dtype;
}

constexpr DType complex_type(DType dtype) {
    return has_doubles(floating_type(dtype)) ? DType::complex128 : DType::complex64;
}

} // namespace detail

/// The type in which values of two types are combined. It is numpy's, except that integers leave a floating type as
/// it is.
constexpr DType promote(DType a, DType b) {
    if (traits(a).kind > traits(b).kind) return promote(b, a);
    if (traits(a).kind == traits(b).kind) return traits(a).bytes > traits(b).bytes ? a : b;
    if (a == DType::float64) return DType::complex128;
    if (a == DType::boolean || detail::is_floating(b) || traits(a).bytes < traits(b).bytes) return b;
    return a == DType::uint64 ? DType::float64 : detail::type_with(TypeKind::signed_integer, 2 * traits(a).bytes);
}

/// The type in which an array meets a number of some kind: the array's own, if that kind allows.
constexpr DType promote(DType array, TypeKind number) {
    if (number == TypeKind::complex) return detail::complex_type(array);
    if (number == TypeKind::real) return detail::floating_type(array);
    return array == DType::boolean && number != TypeKind::boolean ? DType::int32 : array;
}

namespace detail {

template <class T, class... Ts>
concept OneOf = (std::same_as<T, Ts> || ...);

/// std::complex of float or double. It is known by its members, as <complex> would slow every user's build.
template <class T>
concept Complex = OneOf<typename T::value_type, float, double> && requires(const T& z) {
    { z.imag() } -> std::same_as<typename T::value_type>;
};

template <class T> constexpr TypeKind kind_of_number() {
    if constexpr (std::integral<T>) {
        return std::same_as<T, bool> ? TypeKind::boolean
               : std::is_signed_v<T> ? TypeKind::signed_integer
                                     : TypeKind::unsigned_integer;
    }
    return std::floating_point<T> ? TypeKind::real : TypeKind::complex;
}

} // namespace detail

/// The C++ types that an array can hold.
template <class T>
concept Element = detail::OneOf<T, float, std::int32_t, std::uint32_t, bool, double, std::int64_t, std::uint64_t,
                                std::int8_t, std::uint8_t, std::int16_t, std::uint16_t> || detail::Complex<T>;

/// The DType of a C++ element type.
template <Element T> inline constexpr DType dtype_of = detail::type_with(detail::kind_of_number<T>(), sizeof(T));

} // namespace tx
