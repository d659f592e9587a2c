#include <texelate/core/encoding.hpp>

#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>

#include <iconv.h>
#include <utf8proc.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <mutex>

namespace tx::detail {
namespace {

/// One call of iconv; null bytes end the text. Returns the error, or 0.
int recode_block(void* state, char** bytes, std::size_t* left, std::string& text) {
    char block[4096];
    char* out = block;
    std::size_t room = sizeof block;
    const int error = iconv(static_cast<iconv_t>(state), bytes, left, &out, &room) == SIZE_MAX ? errno : 0;
    text.append(block, out);
    return error;
}

/// Takes a character from the front of UTF-8 text, or takes what there is of one and returns a negative number.
utf8proc_int32_t take_character(std::string_view& bytes) {
    utf8proc_int32_t character = -1;
    const auto length =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(bytes.data()), std::ssize(bytes), &character);
    bytes.remove_prefix(std::max<utf8proc_ssize_t>(length, 1));
    if (length > 0) return character;
    for (int i = 0; i < 3 && !bytes.empty() && (bytes[0] & 0xC0) == 0x80; ++i) bytes.remove_prefix(1);
    return -1;
}

} // namespace

Recoder::Recoder(const std::string& from) {
    iconv_t state = iconv_open("UTF-8", from.c_str());
    if (reinterpret_cast<std::intptr_t>(state) == -1)
        throw ArgumentError(concat("unknown encoding '", from, "'; use a name that iconv knows, such as ",
                                   "windows-1251, latin1, shift_jis or utf-16le"));
    state_.reset(state, iconv_close);
}

bool Recoder::convert(std::string_view& bytes, std::string& text) {
    char* at = const_cast<char*>(bytes.data());
    std::size_t left = bytes.size();
    int error = E2BIG;
    while (left > 0 && error == E2BIG) error = recode_block(state_.get(), &at, &left, text);
    bytes = {at, left};
    return left == 0 || error == EINVAL;
}

void Recoder::finish(std::string& text) { recode_block(state_.get(), nullptr, nullptr, text); }

bool is_utf8(std::string_view bytes) {
    if (std::all_of(bytes.begin(), bytes.end(), [](unsigned char c) { return c < 0x80; })) return true;
    while (!bytes.empty())
        if (take_character(bytes) < 0) return false;
    return true;
}

std::string to_utf8(std::string_view bytes) {
    if (is_utf8(bytes)) return std::string(bytes);
    static std::mutex turn;
    static Recoder western("WINDOWS-1252");
    const std::lock_guard lock(turn);
    std::string text;
    for (; !western.convert(bytes, text); bytes.remove_prefix(1)) text += replacement_character;
    return text;
}

std::string one_line(std::string_view bytes) {
    std::string text = to_utf8(bytes);
    for (char& c : text)
        if (static_cast<unsigned char>(c) < ' ') c = ' ';
    return text;
}

std::string folded(std::string_view bytes) {
    const std::string text = one_line(bytes);
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> result(
        utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(text.c_str())), std::free);
    return result ? reinterpret_cast<const char*>(result.get()) : text;
}

std::u32string code_points(std::string_view utf8) {
    std::u32string characters;
    while (!utf8.empty()) {
        const utf8proc_int32_t character = take_character(utf8);
        characters += character < 0 ? U'\uFFFD' : static_cast<char32_t>(character);
    }
    return characters;
}

} // namespace tx::detail
