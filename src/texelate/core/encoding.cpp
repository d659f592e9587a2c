#include <texelate/core/encoding.hpp>

#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>

#include <iconv.h>
#include <utf8proc.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstdlib>
#include <cstring>

namespace tx::detail {
namespace {

/// One call of iconv; null bytes end the text. Returns the error, or 0.
int recode_block(iconv_t state, char** bytes, std::size_t* left, std::string& text) {
    char block[4096];
    char* out = block;
    std::size_t room = sizeof block;
    const int error = iconv(state, bytes, left, &out, &room) == SIZE_MAX ? errno : 0;
    text.append(block, out);
    return error;
}

Recoder& utf8_decoder() {
    thread_local Recoder decoder("UTF-8", std::endian::native == std::endian::big ? "UTF-32BE" : "UTF-32LE");
    return decoder;
}

/// Converts all the bytes, with `replacement` for those that are not valid.
std::string recode_all(Recoder& recoder, std::string_view bytes, std::string_view replacement) {
    std::string text;
    while (!recoder.convert(bytes, text)) {
        text += replacement;
        bytes.remove_prefix(1);
    }
    if (!bytes.empty()) text += replacement;
    return text;
}

} // namespace

Recoder::Recoder(const std::string& from, const char* to) {
    iconv_t state = iconv_open(to, from.c_str());
    if (reinterpret_cast<std::intptr_t>(state) == -1)
        throw ArgumentError(concat("unknown encoding '", from, "'; use a name that `iconv -l` lists, such as ",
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
    std::string characters;
    return utf8_decoder().convert(bytes, characters) && bytes.empty();
}

std::string to_utf8(std::string_view bytes) {
    if (is_utf8(bytes)) return std::string(bytes);
    thread_local Recoder western("WINDOWS-1252");
    return recode_all(western, bytes, replacement_character);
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
    constexpr char32_t replacement = 0xFFFD;
    const std::string bytes = recode_all(utf8_decoder(), utf8, {reinterpret_cast<const char*>(&replacement), 4});
    std::u32string characters(bytes.size() / 4, 0);
    std::memcpy(characters.data(), bytes.data(), bytes.size());
    return characters;
}

} // namespace tx::detail
