// What the text of one cell means.
#pragma once

#include <texelate/core/encoding.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tx::io::detail {

using tx::detail::folded;
using tx::detail::is_utf8;
using tx::detail::to_utf8;

/// How numbers are written.
struct NumberStyle {
    char decimal = '.';
    /// Whether the other of '.' and ',' may group thousands.
    bool grouped = false;
};

/// A number as C would write it: no grouping, a decimal point and a plain minus. It is empty if misgrouped.
std::string plain_number(std::string_view text, NumberStyle style);
/// Reads such text, with nothing around it; "inf" and "nan" count.
bool parse_plain(std::string_view plain, double& value);
inline std::optional<double> parse_real(std::string_view text, NumberStyle style = {}) {
    double value = 0;
    return parse_plain(plain_number(text, style), value) ? std::optional(value) : std::nullopt;
}
/// A whole number that is not negative.
std::optional<std::int64_t> parse_count(std::string_view text);
/// Whether a cell is empty, or a usual or extra word for a missing value.
bool is_missing(std::string_view text, const std::vector<std::string>& extra);
/// The values of the words that are numbers, written in the given style or else with the other decimal mark.
std::vector<double> missing_numbers(const std::vector<std::string>& words, NumberStyle style);
/// "-40" for "(40)", as accountants write it, and otherwise nothing.
std::string bracketed_amount(std::string_view text);
/// Whether a double lies halfway between two floats, so that text read as a double may round to the wrong one.
inline bool between_floats(double value) { return (std::bit_cast<std::uint64_t>(value) & 0x1FFF'FFFF) == 0x1000'0000; }
/// The value of plain text, moved off such a place so that it rounds to the float nearest the text.
double toward_nearest_float(double value, std::string_view plain);

/// Without the spaces, tabs and no-break spaces at its ends.
std::string_view trimmed(std::string_view text);
/// Splits at runs of spaces and tabs.
void split_words(std::string_view line, std::vector<std::string_view>& words);
std::string lowercase(std::string_view text);
inline bool one_of(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}
/// The place of a name among others: the same name if it is there, and else the first that differs only in letter case.
std::optional<std::size_t> find_name(const std::vector<std::string>& names, std::string_view name);
/// Text in quotes for a message: short, and on one line.
std::string shown(std::string_view text);
/// The first few of some names, and how many more there are.
std::string name_list(const std::vector<std::string>& names, std::size_t most = 12,
                      std::string (*show)(std::string_view) = shown);

} // namespace tx::io::detail
