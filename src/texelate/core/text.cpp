#include <texelate/core/text.hpp>

#include <array>
#include <charconv>
#include <cmath>

namespace tx {
namespace {

template <class T> std::string shortest(T value) {
    if (std::isnan(value)) return "nan";
    std::array<char, 32> buffer{};
    return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value).ptr};
}

} // namespace

std::string to_text(float value) { return shortest(value); }
std::string to_text(double value) { return shortest(value); }

std::string bytes_text(double bytes) {
    constexpr std::array units{"bytes", "kB", "MB", "GB", "TB", "PB"};
    std::size_t unit = 0;
    for (; bytes >= 1000 && unit + 1 < units.size(); ++unit) bytes /= 1000;
    return concat(bytes < 10 ? std::round(bytes * 10) / 10 : std::round(bytes), ' ', units[unit]);
}

} // namespace tx
