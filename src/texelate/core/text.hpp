// Building text from pieces, the same in every locale.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace tx {

/// The shortest text that reads back as the same number: "0.1", "1e+30", "inf", "nan".
std::string to_text(float value);
std::string to_text(double value);

/// A byte count for people, such as "98 GB".
std::string bytes_text(double bytes);

namespace detail {
template <class T> void append(std::string& text, const T& piece) {
    if constexpr (std::same_as<T, char> || std::convertible_to<const T&, std::string_view>) {
        text += piece;
    } else if constexpr (std::integral<T>) {
        text += std::to_string(piece);
    } else {
        text += to_text(piece);
    }
}

/// The items, or what `piece` makes of each, with a separator between them.
template <class Items, class Piece = std::identity>
std::string joined(const Items& items, std::string_view separator, const Piece& piece = {}) {
    std::string text;
    for (const auto& item : items) append(text.append(separator), std::invoke(piece, item));
    return text.erase(0, separator.size());
}
} // namespace detail

/// Joins strings, numbers and anything else that has a to_text().
template <class... Pieces> std::string concat(const Pieces&... pieces) {
    std::string text;
    (detail::append(text, pieces), ...);
    return text;
}

} // namespace tx
