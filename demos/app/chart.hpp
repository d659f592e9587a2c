// Line charts of the few numbers that a demo brings to the host.
#pragma once

#include "app/canvas.hpp"

#include <vector>

namespace demo {

struct Series {
    std::string name;
    ImU32 colour = 0;
    std::vector<ImVec2> points{};

    /// Adds a point. Past 400 points every second old one goes, so a long run costs no more to draw.
    void add(double x, double y);
};

struct ChartScales {
    bool log_x = false;
    bool log_y = false;
};

/// Draws the series on axes that fit them. Points that the scales cannot show are left out.
void chart(Canvas& canvas, const Rect& area, const std::vector<Series>& series, ChartScales scales = {});

} // namespace demo
