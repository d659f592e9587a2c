#include "command.hpp"

#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>
#include <texelate/io/detail/cell.hpp>

#include <charconv>
#include <cmath>

namespace tx::cli {

double parse_number(const std::string& text) {
    const std::optional<double> value = io::detail::parse_real(text);
    if (!value || std::isnan(*value)) throw ArgumentError(concat('\'', text, "' is not a number"));
    return *value;
}

std::int64_t parse_integer(const std::string& text, std::int64_t lowest, std::int64_t highest) {
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() || value < lowest || value > highest)
        throw ArgumentError(concat('\'', text, "' is not a whole number from ", lowest, " to ", highest));
    return value;
}

std::int64_t parse_size(const std::string& text) {
    std::string digits = io::detail::lowercase(text);
    if (digits.ends_with('b')) digits.resize(digits.size() - (digits.ends_with("ib") ? 2 : 1));
    const std::size_t power = digits.empty() ? 0 : std::string_view("kmgt").find(digits.back()) + 1;
    if (power > 0) digits.pop_back();
    const double bytes = std::ldexp(io::detail::parse_real(io::detail::trimmed(digits)).value_or(0), 10 * power);
    if (!(bytes >= 1 && bytes < 0x1p62)) throw ArgumentError(concat('\'', text, "' is not a size such as 8M or 2G"));
    return static_cast<std::int64_t>(bytes);
}

} // namespace tx::cli
