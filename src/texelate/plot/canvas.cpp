#include <texelate/plot/canvas.hpp>

#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>
#include <texelate/plot/png.hpp>

#include <algorithm>
#include <cmath>

namespace tx::plot {

Canvas::Canvas(int width, int height) : width_(width), height_(height) {
    if (width < 1 || height < 1 || width > 16384 || height > 16384)
        throw ArgumentError(concat("a picture of ", width, " x ", height, " pixels cannot be drawn"));
    pixels_.assign(width * height, paper);
}

void Canvas::blend(int x, int y, Color color, double coverage) {
    if (coverage <= 0 || x < 0 || y < 0 || x >= width_ || y >= height_) return;
    const int share = static_cast<int>(256 * std::min(coverage, 1.0));
    const auto mix = [share](int under, int over) -> std::uint8_t {
        return (under * (256 - share) + over * share + 128) / 256;
    };
    Color& old = pixels_[y * width_ + x];
    old = {mix(old.red, color.red), mix(old.green, color.green), mix(old.blue, color.blue)};
}

template <class Distance> void Canvas::fill(Point low, Point high, Color color, const Distance& distance) {
    for (int y = static_cast<int>(low.y) - 1; y <= high.y + 1; ++y)
        for (int x = static_cast<int>(low.x) - 1; x <= high.x + 1; ++x)
            blend(x, y, color, 0.5 - distance(x + 0.5, y + 0.5));
}

void Canvas::rectangle(int x, int y, int width, int height, Color color) {
    for (int row = y; row < y + height; ++row)
        for (int col = x; col < x + width; ++col) blend(col, row, color, 1);
}

void Canvas::cell(Point centre, double across, bool hexagon, Color color) {
    const double reach = 0.6 * across;
    fill({centre.x - reach, centre.y - reach}, {centre.x + reach, centre.y + reach}, color, [&](double x, double y) {
        const double dx = std::abs(x - centre.x);
        const double dy = std::abs(y - centre.y);
        return std::max(dx, hexagon ? 0.5 * dx + std::sqrt(0.75) * dy : dy) - across / 2;
    });
}

void Canvas::line(Point from, Point to, double thickness, Color color) {
    const Point step{to.x - from.x, to.y - from.y};
    const double squared = std::max(step.x * step.x + step.y * step.y, 1e-12);
    fill({std::min(from.x, to.x) - thickness, std::min(from.y, to.y) - thickness},
         {std::max(from.x, to.x) + thickness, std::max(from.y, to.y) + thickness}, color, [&](double x, double y) {
             const double along = std::clamp(((x - from.x) * step.x + (y - from.y) * step.y) / squared, 0.0, 1.0);
             return std::hypot(x - from.x - along * step.x, y - from.y - along * step.y) - thickness / 2;
         });
}

std::string Canvas::png() const {
    static_assert(sizeof(Color) == 3);
    return encode_png(pixels_.data(), width_, height_, 3);
}

} // namespace tx::plot
