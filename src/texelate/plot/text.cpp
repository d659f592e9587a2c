// Setting text in DejaVu Sans, which is embedded at build time.
#include <texelate/plot/canvas.hpp>

#include <texelate/core/encoding.hpp>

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

struct Glyph {
    int index = 0;
    double advance = 0;
};

Glyph glyph_of(int code, float scale) {
    const int index = stbtt_FindGlyphIndex(font(), code < ' ' ? ' ' : code);
    int advance = 0;
    stbtt_GetGlyphHMetrics(font(), index, &advance, nullptr);
    return {index, advance * static_cast<double>(scale)};
}

std::vector<Glyph> glyphs_of(std::string_view text, float scale) {
    std::vector<Glyph> glyphs;
    for (const char32_t code : tx::detail::code_points(text)) glyphs.push_back(glyph_of(static_cast<int>(code), scale));
    return glyphs;
}

double width_of(const std::vector<Glyph>& glyphs) {
    double width = 0;
    for (const Glyph& glyph : glyphs) width += glyph.advance;
    return width;
}

} // namespace

double text_width(std::string_view text, double size) {
    return width_of(glyphs_of(text, stbtt_ScaleForMappingEmToPixels(font(), size)));
}

void Canvas::text(Point at, std::string_view text, const Pen& pen) {
    const float scale = stbtt_ScaleForMappingEmToPixels(font(), pen.size);
    std::vector<Glyph> glyphs = glyphs_of(text, scale);
    if (double width = width_of(glyphs); width > pen.width) {
        const Glyph ellipsis = glyph_of(0x2026, scale);
        for (; !glyphs.empty() && width + ellipsis.advance > pen.width; glyphs.pop_back())
            width -= glyphs.back().advance;
        glyphs.push_back(ellipsis);
    }
    double x = at.x - pen.anchor * width_of(glyphs);
    const int baseline = std::lround(at.y + 0.36 * pen.size);
    for (const Glyph& glyph : glyphs) {
        const int whole = static_cast<int>(std::floor(x));
        int width = 0, height = 0, left = 0, top = 0;
        unsigned char* coverage =
            stbtt_GetGlyphBitmapSubpixel(font(), scale, scale, x - whole, 0, glyph.index, &width, &height, &left, &top);
        for (int i = 0; coverage != nullptr && i < width * height; ++i)
            blend(whole + left + i % width, baseline + top + i / width, pen.color, coverage[i] / 255.0);
        stbtt_FreeBitmap(coverage, nullptr);
        x += glyph.advance;
    }
}

} // namespace tx::plot
