#include <texelate/io/detail/cell.hpp>

#include <texelate/core/text.hpp>

#include <fast_float/fast_float.h>

#include <charconv>
#include <cmath>
#include <span>

namespace tx::io::detail {
namespace {

constexpr std::string_view no_break_space = "\xC2\xA0";

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool drop_prefix(std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix)) return false;
    text.remove_prefix(prefix.size());
    return true;
}

bool drop_group_mark(std::string_view& text, NumberStyle style) {
    for (std::string_view mark : {"\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x89", "\xE2\x80\x99", "\xA0", "'"})
        if (drop_prefix(text, mark)) return true;
    if (!style.grouped) return false;
    return style.decimal == '.' ? drop_prefix(text, ",") : drop_prefix(text, ".") || drop_prefix(text, " ");
}

} // namespace

std::string plain_number(std::string_view text, NumberStyle style) {
    std::string plain;
    if (drop_prefix(text, "-") || drop_prefix(text, "\xE2\x88\x92")) {
        plain = "-";
    } else if (drop_prefix(text, "+") && text.starts_with('-')) {
        return {};
    }
    const bool may_group = !text.starts_with('0');
    for (bool first = true;; first = false) {
        const std::size_t digits = std::find_if_not(text.begin(), text.end(), is_digit) - text.begin();
        if (!first && digits != 3) return {};
        plain += text.substr(0, digits);
        text.remove_prefix(digits);
        if (text.empty() || digits == 0 || digits > 3 || !may_group || !drop_group_mark(text, style)) break;
    }
    if (style.decimal == ',' && text.starts_with('.')) return {};
    if (style.decimal == ',' && text.size() > 1 && drop_prefix(text, ",")) plain += '.';
    return plain += text;
}

bool parse_plain(std::string_view plain, double& value) {
    const auto [end, error] = fast_float::from_chars(plain.data(), plain.data() + plain.size(), value);
    return error != std::errc::invalid_argument && end == plain.data() + plain.size();
}

double toward_nearest_float(double value, std::string_view plain) {
    if (!between_floats(value)) return value;
    float nearest = 0;
    fast_float::from_chars(plain.data(), plain.data() + plain.size(), nearest);
    return nearest == static_cast<float>(value) ? value : std::nextafter(value, double{nearest});
}

std::optional<std::int64_t> parse_count(std::string_view text) {
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() || value < 0) return std::nullopt;
    return value;
}

bool is_missing(std::string_view text, const std::vector<std::string>& extra) {
    if (text.empty() || std::find(extra.begin(), extra.end(), text) != extra.end()) return true;
    return text.size() <= 4 &&
           one_of(lowercase(text), {"na", "nan", "n/a", "#n/a", "<na>", "null", "none", "?", "\\n"});
}

std::vector<double> missing_numbers(const std::vector<std::string>& words, NumberStyle style) {
    std::vector<double> numbers;
    for (const std::string& word : words) {
        std::optional<double> value = parse_real(word, style);
        if (!value) value = parse_real(word, {style.decimal == '.' ? ',' : '.'});
        if (value) numbers.push_back(*value);
    }
    return numbers;
}

std::string bracketed_amount(std::string_view text) {
    if (!text.starts_with('(') || !text.ends_with(')')) return {};
    const std::string_view inner = trimmed(text.substr(1, text.size() - 2));
    return !inner.empty() && (is_digit(inner[0]) || inner[0] == '.') ? concat('-', inner) : "";
}

std::string_view trimmed(std::string_view text) {
    while (drop_prefix(text, " ") || drop_prefix(text, "\t") || drop_prefix(text, no_break_space)) {
    }
    while (!text.empty()) {
        if (text.ends_with(no_break_space)) {
            text.remove_suffix(1);
        } else if (text.back() != ' ' && text.back() != '\t' && text.back() != '\0') {
            break;
        }
        text.remove_suffix(1);
    }
    return text;
}

void split_words(std::string_view line, std::vector<std::string_view>& words) {
    words.clear();
    for (std::size_t i = 0; i < line.size(); ++i) {
        const std::size_t start = i;
        while (i < line.size() && line[i] != ' ' && line[i] != '\t') ++i;
        if (i > start) words.push_back(line.substr(start, i - start));
    }
}

std::string lowercase(std::string_view text) {
    std::string lower(text);
    for (char& c : lower)
        if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
    return lower;
}

std::optional<std::size_t> find_name(const std::vector<std::string>& names, std::string_view name) {
    auto found = std::ranges::find(names, name);
    if (found == names.end()) found = std::ranges::find(names, folded(trimmed(name)), folded);
    return found == names.end() ? std::nullopt : std::optional<std::size_t>(found - names.begin());
}

std::string shown(std::string_view text) {
    std::string brief = tx::detail::one_line(text);
    if (std::size_t end = 40; brief.size() > end) {
        while ((brief[end] & 0xC0) == 0x80) --end;
        brief = brief.substr(0, end) + "...";
    }
    return "'" + brief + "'";
}

std::string name_list(const std::vector<std::string>& names, std::size_t most, std::string (*show)(std::string_view)) {
    const std::string list = tx::detail::joined(std::span(names).first(std::min(most, names.size())), ", ", show);
    return names.size() > most ? concat(list, " and ", names.size() - most, " more") : list;
}

} // namespace tx::io::detail
