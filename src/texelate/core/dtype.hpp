// The element types of arrays.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>

namespace tx {

/// Element types, in the order in which they promote: mixing two gives the later one.
enum class DType { boolean, int32, uint32, float32 };

/// The C++ types that an array can hold.
template <class T>
concept Element =
    std::same_as<T, float> || std::same_as<T, std::int32_t> || std::same_as<T, std::uint32_t> || std::same_as<T, bool>;

/// The DType of a C++ element type.
template <Element T>
inline constexpr DType dtype_of = std::same_as<T, float>           ? DType::float32
                                  : std::same_as<T, std::int32_t>  ? DType::int32
                                  : std::same_as<T, std::uint32_t> ? DType::uint32
                                                                   : DType::boolean;

/// The type in which values of two types are combined.
constexpr DType promote(DType a, DType b) { return a < b ? b : a; }

/// numpy's name for a type.
inline std::string to_text(DType dtype) {
    constexpr const char* names[] = {"bool", "int32", "uint32", "float32"};
    return names[static_cast<int>(dtype)];
}

} // namespace tx
