// Turning bytes into text, which iconv does.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace tx::detail {

/// Converts text from some encoding to UTF-8, a piece at a time.
class Recoder {
public:
    /// Throws an ArgumentError if iconv does not know `from`.
    explicit Recoder(const std::string& from);

    /// Moves whole characters from the front of `bytes` to the end of `text`. Returns false if it stops at bytes that
    /// are not valid, and true if what is left is nothing or the start of a character.
    bool convert(std::string_view& bytes, std::string& text);
    /// Appends a last character that was held back in case an accent followed it.
    void finish(std::string& text);

private:
    std::shared_ptr<void> state_;
};

/// U+FFFD in UTF-8, which stands for bytes that are not valid.
inline constexpr std::string_view replacement_character = "\xEF\xBF\xBD";

bool is_utf8(std::string_view bytes);
/// The bytes themselves if they are UTF-8, and otherwise what they mean in Windows-1252.
std::string to_utf8(std::string_view bytes);
/// The same with a space for each control character, to be shown on one line.
std::string one_line(std::string_view bytes);
/// What texts share that differ only in letter case or in how a letter is encoded: Unicode's NFKC_Casefold.
std::string folded(std::string_view bytes);
/// The characters of UTF-8 text, with U+FFFD for what is not valid.
std::u32string code_points(std::string_view utf8);

} // namespace tx::detail
