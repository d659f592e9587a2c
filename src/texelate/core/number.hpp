// A single value on the host.
#pragma once

#include <texelate/core/dtype.hpp>

#include <array>

namespace tx {

namespace detail {
/// A C++ number.
template <class T>
concept Numeric = std::is_arithmetic_v<T> || Complex<T>;
} // namespace detail

/// A bool, an integer of up to 64 bits, or a real or complex number, held exactly.
class Number {
public:
    template <detail::Numeric T> Number(T value) : kind_(detail::kind_of_number<T>()) {
        if constexpr (detail::Complex<T>) {
            real_ = value.real();
            imag_ = value.imag();
        } else {
            real_ = static_cast<double>(value);
        }
        if constexpr (std::integral<T>) whole_ = static_cast<std::uint64_t>(+value);
    }
    Number(double real, double imag) : kind_(TypeKind::complex), real_(real), imag_(imag) {}
    /// Whatever else converts to double, such as a std::atomic.
    template <std::convertible_to<double> T>
    requires(!detail::Numeric<T>) Number(const T& value) : Number(static_cast<double>(value)) {}

    TypeKind kind() const { return kind_; }
    /// The real part; an integer is rounded.
    double real() const { return real_; }
    double imag() const { return imag_; }

    /// Whether a type can hold it: an integer type exactly, and a floating one after rounding.
    bool fits(DType dtype) const;
    /// The value converted to a type, as its word in each plane. Integers wrap.
    std::array<std::uint32_t, 4> words(DType dtype) const;

    friend std::string to_text(const Number& number);

private:
    TypeKind kind_;
    double real_ = 0;
    double imag_ = 0;
    /// An integer modulo 2^64.
    std::uint64_t whole_ = 0;
};

} // namespace tx
