// An image to draw on, with smooth edges. Positions are in pixels from the top left corner.
#pragma once

#include <texelate/plot/color.hpp>

#include <initializer_list>
#include <string_view>
#include <vector>

namespace tx::plot {

struct Point {
    double x = 0;
    double y = 0;
};

/// How a line of text is set.
struct Pen {
    /// The font size in pixels.
    double size = 14;
    Color color = ink;
    /// The share of the text that lies left of its position: 0, 0.5 or 1.
    double anchor = 0;
    /// Wider text is cut short with an ellipsis.
    double width = 1e9;
};

/// The width of UTF-8 text in pixels.
double text_width(std::string_view text, double size);

class Canvas {
public:
    /// A canvas of white paper.
    Canvas(int width, int height);

    int width() const { return width_; }
    int height() const { return height_; }
    Color pixel(int x, int y) const { return pixels_[y * width_ + x]; }

    void rectangle(int x, int y, int width, int height, Color color);
    /// A square, or a hexagon that stands on a corner, whose opposite sides are `across` apart.
    void cell(Point centre, double across, bool hexagon, Color color);
    /// The part of a disc between two angles, which run clockwise from the top and differ by at most half a turn.
    void wedge(Point centre, double radius, double from, double to, Color color);
    /// A line with round ends.
    void line(Point from, Point to, double thickness, Color color);
    /// UTF-8 text, centred vertically on `at`. A character that the font lacks is drawn as a box.
    void text(Point at, std::string_view text, const Pen& pen);

    /// The bytes of a PNG file.
    std::string png() const;
    /// The same shapes as an SVG file; or if they are very many, the pixels inside one.
    std::string svg() const;

private:
    void blend(int x, int y, Color color, double coverage);
    /// Fills the part of a box where a signed distance is negative.
    template <class Distance> void fill(Point low, Point high, Color color, const Distance& distance);

    /// Adds an SVG element, in which each % stands for the next of the numbers.
    void record(std::string_view pattern, std::initializer_list<double> numbers, Color color,
                std::string_view end = "/>");

    int width_;
    int height_;
    std::vector<Color> pixels_;
    std::string shapes_;
};

} // namespace tx::plot
