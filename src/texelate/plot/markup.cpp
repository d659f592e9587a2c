#include <texelate/plot/markup.hpp>

#include <texelate/core/encoding.hpp>
#include <texelate/core/text.hpp>

#include <cstdint>

namespace tx::plot {

std::string markup_text(std::string_view text) {
    std::string safe;
    for (const char c : tx::detail::to_utf8(text)) {
        if (std::string_view("<>&\"'").find(c) != std::string_view::npos) {
            safe += concat("&#", +c, ';');
        } else {
            safe += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
        }
        // Beside control characters, XML forbids U+FFFE and U+FFFF. They become U+FFFD.
        if (safe.ends_with("\xEF\xBF\xBE") || safe.ends_with("\xEF\xBF\xBF")) safe.back() = '\xBD';
    }
    return safe;
}

std::string png_url(std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text = "data:image/png;base64,";
    for (std::size_t i = 0; i < bytes.size(); i += 3) {
        const std::size_t count = std::min<std::size_t>(bytes.size() - i, 3);
        std::uint32_t group = 0;
        for (std::size_t j = 0; j < count; ++j) group |= static_cast<unsigned char>(bytes[i + j]) << (16 - 8 * j);
        for (std::size_t j = 0; j < 4; ++j) text += j <= count ? digits[group >> (18 - 6 * j) & 63] : '=';
    }
    return text;
}

} // namespace tx::plot
