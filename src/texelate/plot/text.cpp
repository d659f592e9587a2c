// Setting text in DejaVu Sans, which is embedded at build time.
#include <texelate/plot/canvas.hpp>

#include <texelate/core/encoding.hpp>
#include <texelate/core/text.hpp>
#include <texelate/plot/markup.hpp>

#include <algorithm>
#include <cmath>

#define STB_TRUETYPE_IMPLEMENTATION
#define STBTT_STATIC
#include <stb_truetype.h>

namespace tx::plot {

std::string_view font_file(std::string_view path);

namespace {

const stbtt_fontinfo* font() {
    static const stbtt_fontinfo parsed = [] {
        stbtt_fontinfo info{};
        stbtt_InitFont(&info, reinterpret_cast<const unsigned char*>(font_file("DejaVuSans.ttf").data()), 0);
        return info;
    }();
    return &parsed;
}

/// The characters of UTF-8 text, with a space for each control character.
std::u32string printable(std::string_view text) {
    std::u32string codes = tx::detail::code_points(text);
    for (char32_t& code : codes) code = std::max(code, U' ');
    return codes;
}

double width_of(std::u32string_view codes, float scale) {
    double width = 0;
    for (const char32_t code : codes) {
        int advance = 0;
        stbtt_GetCodepointHMetrics(font(), static_cast<int>(code), &advance, nullptr);
        width += advance * static_cast<double>(scale);
    }
    return width;
}

} // namespace

double text_width(std::string_view text, double size) {
    return width_of(printable(text), stbtt_ScaleForMappingEmToPixels(font(), size));
}

void Canvas::text(Point at, std::string_view text, const Pen& pen) {
    const float scale = stbtt_ScaleForMappingEmToPixels(font(), pen.size);
    std::u32string codes = printable(text);
    std::string shown = tx::detail::to_utf8(text);
    if (double width = width_of(codes, scale); width > pen.width) {
        constexpr std::u32string_view ellipsis = U"\u2026";
        for (width += width_of(ellipsis, scale); !codes.empty() && width > pen.width; codes.pop_back())
            width -= width_of({&codes.back(), 1}, scale);
        std::size_t kept = 0;
        const auto cut =
            std::ranges::find_if(shown, [&](char c) { return (c & 0xC0) != 0x80 && kept++ == codes.size(); });
        shown = std::string(shown.begin(), cut) + "\u2026";
        codes += ellipsis;
    }
    double x = at.x - pen.anchor * width_of(codes, scale);
    const int baseline = std::lround(at.y + 0.36 * pen.size);
    record(concat(R"(<text x="%" y="%" font-size="%" text-anchor=")",
                  pen.anchor == 0  ? "start"
                  : pen.anchor < 1 ? "middle"
                                   : "end",
                  "\" fill"),
           {at.x, 1.0 * baseline, pen.size}, pen.color, concat('>', markup_text(shown), "</text>"));
    for (const char32_t code : codes) {
        const int whole = static_cast<int>(std::floor(x));
        int width = 0, height = 0, left = 0, top = 0;
        unsigned char* coverage =
            stbtt_GetCodepointBitmapSubpixel(font(), scale, scale, x - whole, 0, code, &width, &height, &left, &top);
        for (int i = 0; coverage != nullptr && i < width * height; ++i)
            blend(whole + left + i % width, baseline + top + i / width, pen.color, coverage[i] / 255.0);
        stbtt_FreeBitmap(coverage, nullptr);
        x += width_of({&code, 1}, scale);
    }
}

} // namespace tx::plot
