#include <texelate/core/number.hpp>

#include <texelate/core/text.hpp>

#include <bit>
#include <cmath>

namespace tx {

bool Number::fits(DType dtype) const {
    if (dtype == DType::boolean || detail::is_complex(dtype)) return true;
    if (imag_ != 0 || !detail::is_integer(dtype)) return imag_ == 0;
    const bool is_signed = detail::is_signed(dtype);
    const int bits = 8 * traits(dtype).bytes - is_signed;
    if (real_ < 0 && !is_signed) return false;
    if (kind_ >= TypeKind::real)
        return real_ == std::trunc(real_) && real_ >= -std::ldexp(1, bits) && real_ < std::ldexp(1, bits);
    return static_cast<int>(std::bit_width(real_ < 0 ? ~whole_ : whole_)) <= bits;
}

std::array<std::uint32_t, 4> Number::words(DType dtype) const {
    using Words = std::array<std::uint32_t, 4>;
    if (dtype == DType::boolean) return {real_ != 0 || imag_ != 0};
    const double imag = detail::is_complex(dtype) ? imag_ : 0;
    if (detail::has_doubles(dtype)) return std::bit_cast<Words>(std::array{real_, imag});
    if (detail::is_floating(dtype))
        return std::bit_cast<Words>(std::array<float, 4>{static_cast<float>(real_), static_cast<float>(imag)});
    const std::uint64_t whole = kind_ < TypeKind::real ? whole_
                                : real_ < 0x1p63       ? static_cast<std::uint64_t>(static_cast<std::int64_t>(real_))
                                                       : static_cast<std::uint64_t>(real_);
    const int spare = 64 - 8 * traits(dtype).bytes;
    const std::uint64_t wrapped = detail::is_signed(dtype)
                                      ? static_cast<std::uint64_t>(static_cast<std::int64_t>(whole << spare) >> spare)
                                      : whole << spare >> spare;
    return {static_cast<std::uint32_t>(wrapped), static_cast<std::uint32_t>(spare == 0 ? wrapped >> 32 : 0)};
}

std::string to_text(const Number& number) {
    if (number.kind_ == TypeKind::complex)
        return concat('(', number.real_, std::signbit(number.imag_) ? "" : "+", number.imag_, "j)");
    if (number.kind_ == TypeKind::boolean) return number.whole_ != 0 ? "true" : "false";
    if (number.kind_ == TypeKind::real) return to_text(number.real_);
    return number.real_ < 0 ? concat(static_cast<std::int64_t>(number.whole_)) : concat(number.whole_);
}

} // namespace tx
