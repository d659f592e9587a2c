// What the charts share: margins, headings, legends, and a mosaic's place in a picture.
#pragma once

#include <texelate/plot/charts.hpp>

#include <texelate/core/text.hpp>

#include <algorithm>
#include <cmath>

namespace tx::plot {

inline constexpr int margin = 28;
inline constexpr int heading_height = 92;
inline constexpr int least_width = 640;

/// A mosaic scaled to fit a square.
struct Fit {
    Fit(const Mosaic& cells, int side) : mosaic(cells), overhang(cells.hexagons ? std::sqrt(1.0 / 3) : 0.5) {
        Point extent;
        for (const Point& centre : mosaic.centres)
            extent = {std::max(extent.x, centre.x + 1), std::max(extent.y, centre.y + 2 * overhang)};
        pitch = side / std::max({extent.x, extent.y, 6.0});
        if (pitch > 2 && !mosaic.hexagons) pitch = std::floor(pitch); // Squares on whole pixels stay sharp.
        width = static_cast<int>(std::ceil(extent.x * pitch));
        height = static_cast<int>(std::ceil(extent.y * pitch));
    }

    template <class ColorOf> void draw(Figure& figure, int x, int y, const ColorOf& color_of) const {
        // Large cells are parted by a thin gap; small ones overlap, so that no paper shows through.
        const double across = pitch + (pitch >= 12 ? -1 : mosaic.hexagons || pitch <= 2 ? 0.8 : 0);
        const double nudge = pitch >= 12 && !mosaic.hexagons ? 0.5 : 0;
        const Point origin{x + pitch / 2 - nudge, y + pitch * overhang - nudge};
        figure.mosaics.push_back({origin, pitch});
        for (std::size_t i = 0; i < mosaic.centres.size(); ++i)
            figure.canvas.cell(centre_of(figure, i), across, mosaic.hexagons, color_of(i));
    }

    /// Draws the mosaic's borders over the cells that were drawn last, unless those are tiny.
    void draw_borders(Figure& figure, Color color) const {
        const double half = mosaic.hexagons ? std::sqrt(1.0 / 12) : 0.5;
        for (std::size_t i = 0; i < mosaic.borders.size() && pitch >= 3; ++i) {
            const Point a = centre_of(figure, mosaic.borders[i][0]), b = centre_of(figure, mosaic.borders[i][1]);
            const Point middle{(a.x + b.x) / 2, (a.y + b.y) / 2}, along{half * (a.y - b.y), half * (b.x - a.x)};
            figure.canvas.line({middle.x - along.x, middle.y - along.y}, {middle.x + along.x, middle.y + along.y},
                               std::clamp(pitch / 12, 1.0, 3.0), color);
        }
    }

    Point centre_of(const Figure& figure, std::size_t cell) const {
        const Point origin = figure.mosaics.back().origin;
        return {origin.x + pitch * mosaic.centres[cell].x, origin.y + pitch * mosaic.centres[cell].y};
    }

    const Mosaic& mosaic;
    double overhang;
    double pitch = 1;
    int width = 0;
    int height = 0;
};

/// A figure with room of the given size under its heading.
inline Figure headed_figure(const Heading& heading, int width, int height) {
    Figure figure{Canvas(std::max(width + 2 * margin, least_width), heading_height + height + margin)};
    const double room = figure.canvas.width() - 2 * margin;
    figure.canvas.text({margin, 36}, heading.title, {.size = 24, .width = room});
    figure.canvas.text({margin, 66}, heading.subtitle, {.size = 15, .color = faint_ink, .width = room});
    return figure;
}

/// A figure with room for a mosaic, and beside that a legend of names in the colours of their positions.
inline Figure figure_with_legend(const Heading& heading, const Fit& fit, const std::vector<std::string>& names) {
    constexpr int most_listed = 24;
    constexpr int line_height = 27;
    const int count = static_cast<int>(names.size());
    const int listed = count <= most_listed ? count : most_listed - 1;
    double widest = listed < count ? 110 : 40;
    for (int i = 0; i < listed; ++i) widest = std::min(std::max(widest, text_width(names[i], 16) + 1), 260.0);
    Figure figure = headed_figure(heading, fit.width + 52 + static_cast<int>(widest),
                                  std::max(fit.height, line_height * std::min(count, most_listed)));
    for (int i = 0; i < std::min(count, most_listed); ++i) {
        const Point at{margin + fit.width + 32.0, heading_height + 11.0 + i * line_height};
        if (i < listed) figure.canvas.cell(at, 18, fit.mosaic.hexagons, category(i));
        figure.canvas.text({at.x + 19, at.y}, i < listed ? names[i] : concat("and ", count - listed, " more"),
                           {.size = 16, .color = i < listed ? ink : faint_ink, .width = widest});
    }
    return figure;
}

} // namespace tx::plot
