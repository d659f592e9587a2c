// Whole pictures, with titles, colour bars, legends and axes.
#pragma once

#include <texelate/plot/canvas.hpp>

#include <array>
#include <functional>

namespace tx::plot {

/// Cells whose centres are one unit from their nearest neighbours, starting at (0, 0).
struct Mosaic {
    std::vector<Point> centres;
    bool hexagons = false;
    /// The pairs of cells whose shared side is a border, for the charts that draw them.
    std::vector<std::array<int, 2>> borders{};
};

/// Where a mosaic lies in a picture: a centre c is drawn at origin + pitch * c.
struct Placement {
    Point origin;
    double pitch = 1;
};

struct Figure {
    Canvas canvas;
    std::vector<Placement> mosaics{};
};

/// A title, and a line of explanation under it.
struct Heading {
    std::string title;
    std::string subtitle{};
};

/// A value for each cell; NaN leaves a cell blank.
struct Layer {
    std::string name;
    std::vector<float> values;
    /// A rising function, such as a logarithm, along which colours and sizes are spaced evenly.
    std::function<double(double)> curve = std::identity();

    /// Where a value lies between two others, from 0 to 1.
    double share(double value, double low, double high) const {
        return high > low ? (curve(value) - curve(low)) / (curve(high) - curve(low)) : 0.5;
    }
};

/// One mosaic for each layer, side by side, each with its own colour bar.
Figure heat_maps(const Heading& heading, const Mosaic& mosaic, const std::vector<Layer>& layers);

/// Cells coloured by kind, with a legend. A kind is an index into `names`, or -1 for a blank cell.
Figure category_map(const Heading& heading, const Mosaic& mosaic, const std::vector<std::int32_t>& kinds,
                    const std::vector<std::string>& names);

/// Finite values plotted against the whole numbers from `first` on.
Figure line_chart(const Heading& heading, const std::vector<double>& values, const std::string& x_name, int first = 0);

/// Dots spread within each cell, each of a kind as in category_map.
Figure dot_map(const Heading& heading, const Mosaic& mosaic, const std::vector<std::vector<std::int32_t>>& kinds,
               const std::vector<std::string>& names);

/// In each cell a fan with a wedge for each layer, whose area runs from that layer's least value to its greatest. Where
/// the cells are small, only some get one.
Figure fan_map(const Heading& heading, const Mosaic& mosaic, const std::vector<Layer>& layers);

/// A cell of a heat table: its text, and its share on the diverging scale.
struct Shaded {
    std::string text;
    double share = 0;
};
/// A table of such cells, which are given by rows.
Figure heat_table(const Heading& heading, const std::vector<std::string>& row_names,
                  const std::vector<std::string>& column_names, const std::vector<Shaded>& cells);

/// A number to so many significant digits, the same in every locale.
std::string rounded(double value, int digits = 4);

} // namespace tx::plot
