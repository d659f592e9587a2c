#include <texelate/io/detail/cell.hpp>

#include <fast_float/fast_float.h>

#include <algorithm>
#include <charconv>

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

bool valid_utf8(std::string_view text) {
    for (std::size_t i = 0; i < text.size();) {
        const auto lead = static_cast<unsigned char>(text[i++]);
        if (lead < 0x80) continue;
        if (lead < 0xC2 || lead > 0xF4) return false;
        const int more = 1 + (lead >= 0xE0) + (lead >= 0xF0);
        char32_t code = lead & (0x3F >> more);
        for (int k = 0; k < more; ++k, ++i) {
            if (i == text.size() || (text[i] & 0xC0) != 0x80) return false;
            code = code << 6 | (text[i] & 0x3F);
        }
        constexpr char32_t least[] = {0, 0x80, 0x800, 0x10000};
        if (code < least[more] || code > 0x10FFFF || code >> 11 == 0x1B) return false;
    }
    return true;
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

std::optional<double> parse_real(std::string_view text, NumberStyle style) {
    const std::string plain = plain_number(text, style);
    double value = 0;
    const auto [end, error] = fast_float::from_chars(plain.data(), plain.data() + plain.size(), value);
    if (error == std::errc::invalid_argument || end != plain.data() + plain.size()) return std::nullopt;
    return value;
}

std::optional<std::int64_t> parse_count(std::string_view text) {
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() || value < 0) return std::nullopt;
    return value;
}

bool is_missing(std::string_view text, const std::vector<std::string>& extra) {
    if (text.empty() || std::find(extra.begin(), extra.end(), text) != extra.end()) return true;
    if (text.size() > 4) return false;
    const std::string word = lowercase(text);
    for (std::string_view usual : {"na", "nan", "n/a", "#n/a", "<na>", "null", "none", "?", "\\n"})
        if (word == usual) return true;
    return false;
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

void append_utf8(std::string& text, char32_t code) {
    const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    constexpr unsigned leads[] = {0, 0xC0, 0xE0, 0xF0};
    text += static_cast<char>(leads[more] | code >> 6 * more);
    for (int k = more - 1; k >= 0; --k) text += static_cast<char>(0x80 | (code >> 6 * k & 0x3F));
}

std::string to_utf8(std::string_view text) {
    if (valid_utf8(text)) return std::string(text);
    // Windows-1252 differs from the first 256 code points only here.
    constexpr char16_t from_0x80[] = u"\u20AC\uFFFD\u201A\u0192\u201E\u2026\u2020\u2021\u02C6\u2030\u0160\u2039\u0152"
                                     u"\uFFFD\u017D\uFFFD\uFFFD\u2018\u2019\u201C\u201D\u2022\u2013\u2014\u02DC\u2122"
                                     u"\u0161\u203A\u0153\uFFFD\u017E\u0178";
    std::string utf8;
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        append_utf8(utf8, byte >= 0x80 && byte < 0xA0 ? from_0x80[byte - 0x80] : byte);
    }
    return utf8;
}

std::string shown(std::string_view text) {
    std::string brief = to_utf8(text);
    if (std::size_t end = 40; brief.size() > end) {
        while ((brief[end] & 0xC0) == 0x80) --end;
        brief = brief.substr(0, end) + "...";
    }
    for (char& c : brief)
        if (static_cast<unsigned char>(c) < ' ') c = ' ';
    return "'" + brief + "'";
}

} // namespace tx::io::detail
