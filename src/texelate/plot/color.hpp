// Colours for pictures, chosen in the Oklab space so that equal steps look equal.
#pragma once

#include <cstdint>
#include <string>

namespace tx::plot {

/// An sRGB colour.
struct Color {
    std::uint8_t red = 0;
    std::uint8_t green = 0;
    std::uint8_t blue = 0;

    bool operator==(const Color&) const = default;
};

inline constexpr Color paper{255, 255, 255};
inline constexpr Color ink{31, 36, 48};
inline constexpr Color faint_ink{100, 108, 122};
/// What has no value.
inline constexpr Color blank{234, 236, 240};

/// From dark violet at 0 through teal to yellow at 1, with lightness rising evenly; `blank` for NaN.
Color sequential(double share);
/// From blue at -1 through near white to red at 1; `blank` for NaN.
Color diverging(double share);
/// The colour in which text shows best on another.
Color ink_on(Color under);
/// A colour for each of a list of kinds; `blank` for a negative index.
Color category(int index);
/// The colour as CSS writes it: "#1f2430".
std::string to_text(Color color);

} // namespace tx::plot
