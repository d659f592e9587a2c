// Whole pictures, with titles, colour bars, legends and axes.
#pragma once

#include <texelate/plot/canvas.hpp>

namespace tx::plot {

/// Cells whose centres are one unit from their nearest neighbours, starting at (0, 0).
struct Mosaic {
    std::vector<Point> centres;
    bool hexagons = false;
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
};

/// One mosaic for each layer, side by side, each with its own colour bar.
Figure heat_maps(const Heading& heading, const Mosaic& mosaic, const std::vector<Layer>& layers);

/// Cells coloured by kind, with a legend. A kind is an index into `names`, or -1 for a blank cell.
Figure category_map(const Heading& heading, const Mosaic& mosaic, const std::vector<std::int32_t>& kinds,
                    const std::vector<std::string>& names);

/// Finite values plotted against 0, 1, 2 and so on.
Figure line_chart(const Heading& heading, const std::vector<double>& values, const std::string& x_name);

/// A number to so many significant digits, the same in every locale.
std::string rounded(double value, int digits = 4);

} // namespace tx::plot
