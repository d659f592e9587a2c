#include <texelate/plot/canvas.hpp>

#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>
#include <texelate/plot/markup.hpp>
#include <texelate/plot/png.hpp>

#include <algorithm>
#include <cmath>

namespace tx::plot {
namespace {

constexpr std::size_t most_svg_bytes = 16 << 20;

} // namespace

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

void Canvas::record(std::string_view pattern, std::initializer_list<double> numbers, Color color,
                    std::string_view end) {
    if (shapes_.size() > most_svg_bytes) return;
    const double* next = numbers.begin();
    for (const char c : pattern) c == '%' ? shapes_ += tx::to_text(std::round(10 * *next++) / 10) : shapes_ += c;
    shapes_ += concat("=\"", color, '"', end, '\n');
}

void Canvas::rectangle(int x, int y, int width, int height, Color color) {
    record(R"(<path d="M% %h%v%h%z" shape-rendering="crispEdges" fill)",
           {1.0 * x, 1.0 * y, 1.0 * width, 1.0 * height, -1.0 * width}, color);
    for (int row = y; row < y + height; ++row)
        for (int col = x; col < x + width; ++col) blend(col, row, color, 1);
}

void Canvas::cell(Point centre, double across, bool hexagon, Color color) {
    const double half = across / 2, side = across / std::sqrt(3.0), reach = 0.6 * across;
    if (hexagon) {
        record(R"(<path d="M% %l% %v%l% % % %v%z" fill)",
               {centre.x, centre.y - side, half, side / 2, side, -half, side / 2, -half, -side / 2, -side}, color);
    } else {
        record(R"(<path d="M% %h%v%h%z" fill)", {centre.x - half, centre.y - half, across, across, -across}, color);
    }
    fill({centre.x - reach, centre.y - reach}, {centre.x + reach, centre.y + reach}, color, [&](double x, double y) {
        const double dx = std::abs(x - centre.x);
        const double dy = std::abs(y - centre.y);
        return std::max(dx, hexagon ? 0.5 * dx + std::sqrt(0.75) * dy : dy) - half;
    });
}

void Canvas::wedge(Point centre, double radius, double from, double to, Color color) {
    const Point first{std::sin(from), -std::cos(from)}, last{std::sin(to), -std::cos(to)};
    record(R"(<path d="M% %l% %A% % 0 0 1 % %z" fill)",
           {centre.x, centre.y, radius * first.x, radius * first.y, radius, radius, centre.x + radius * last.x,
            centre.y + radius * last.y},
           color);
    fill({centre.x - radius, centre.y - radius}, {centre.x + radius, centre.y + radius}, color,
         [&](double x, double y) {
             const double dx = x - centre.x, dy = y - centre.y;
             return std::max(
                 {std::sqrt(dx * dx + dy * dy) - radius, first.y * dx - first.x * dy, last.x * dy - last.y * dx});
         });
}

void Canvas::line(Point from, Point to, double thickness, Color color) {
    record(R"(<path d="M% %L% %" stroke-width="%" stroke)", {from.x, from.y, to.x, to.y, thickness}, color);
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

std::string Canvas::svg() const {
    const std::string size = concat("width=\"", width_, "\" height=\"", height_, '"');
    return concat("<svg xmlns=\"http://www.w3.org/2000/svg\" ", size, " viewBox=\"0 0 ", width_, ' ', height_,
                  "\" font-family=\"DejaVu Sans, Verdana, sans-serif\" stroke-linecap=\"round\">\n<rect ", size,
                  " fill=\"", paper, "\"/>\n",
                  shapes_.size() > most_svg_bytes ? concat("<image ", size, " href=\"", png_url(png()), "\"/>\n")
                                                  : shapes_,
                  "</svg>\n");
}

} // namespace tx::plot
