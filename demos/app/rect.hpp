// Rectangles on the screen, and ways to divide them.
#pragma once

#include <imgui.h>

#include <algorithm>
#include <cmath>

namespace demo {

/// In the window's coordinates, with y downward.
struct Rect {
    float x = 0, y = 0, width = 0, height = 0;

    /// The point at the given fractions of the width and height.
    ImVec2 at(float across, float down) const { return {x + across * width, y + down * height}; }
    ImVec2 min() const { return at(0, 0); }
    ImVec2 max() const { return at(1, 1); }

    Rect inset(float by) const {
        return {x + by, y + by, std::max(width - 2 * by, 1.f), std::max(height - 2 * by, 1.f)};
    }
    /// The largest square in its top left corner.
    Rect square() const {
        const float side = std::floor(std::min(width, height));
        return {x, y, side, side};
    }
    /// Removes a strip and a gap from the left, and returns the strip.
    Rect cut_left(float length, float gap = 0) {
        const Rect strip{x, y, std::max(std::floor(length), 1.f), height};
        x += strip.width + gap;
        width = std::max(width - strip.width - gap, 1.f);
        return strip;
    }
    /// Removes a strip and a gap from the top, and returns the strip.
    Rect cut_top(float length, float gap = 0) {
        const Rect strip{x, y, width, std::max(std::floor(length), 1.f)};
        y += strip.height + gap;
        height = std::max(height - strip.height - gap, 1.f);
        return strip;
    }
};

} // namespace demo
