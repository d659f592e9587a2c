#include <texelate/plot/color.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace tx::plot {
namespace {

std::uint8_t encode_srgb(double linear) {
    const double v = std::clamp(linear, 0.0, 1.0);
    return std::lround(255 * (v <= 0.0031308 ? 12.92 * v : 1.055 * std::pow(v, 1 / 2.4) - 0.055));
}

/// The matrices are those that define Oklab. The hue is in degrees.
Color from_oklch(double lightness, double chroma, double hue) {
    const double a = chroma * std::cos(hue * std::numbers::pi / 180);
    const double b = chroma * std::sin(hue * std::numbers::pi / 180);
    const auto cube = [](double v) { return v * v * v; };
    const double l = cube(lightness + 0.3963377774 * a + 0.2158037573 * b);
    const double m = cube(lightness - 0.1055613458 * a - 0.0638541728 * b);
    const double s = cube(lightness - 0.0894841775 * a - 1.2914855480 * b);
    return {encode_srgb(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s),
            encode_srgb(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s),
            encode_srgb(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s)};
}

} // namespace

Color sequential(double share) {
    if (std::isnan(share)) return blank;
    const double t = std::clamp(share, 0.0, 1.0);
    // The chroma dips in the middle because sRGB has no vivid teal.
    return from_oklch(0.27 + 0.66 * t, 0.092 + 0.25 * (t - 0.4) * (t - 0.4), 300 - 197 * t);
}

Color diverging(double share) {
    if (std::isnan(share)) return blank;
    const double t = std::min(std::abs(share), 1.0);
    return from_oklch(0.985 - 0.46 * t, 0.14 * t, share < 0 ? 252 : 28);
}

Color ink_on(Color under) { return 0.3 * under.red + 0.6 * under.green + 0.1 * under.blue > 150 ? ink : paper; }

Color category(int index) {
    if (index < 0) return blank;
    // Lightness, chroma and hue. The first few differ in lightness too, for those who confuse hues.
    constexpr std::array<std::array<double, 3>, 10> first{{{0.56, 0.14, 252},
                                                           {0.77, 0.16, 66},
                                                           {0.67, 0.13, 168},
                                                           {0.58, 0.19, 24},
                                                           {0.50, 0.16, 305},
                                                           {0.88, 0.16, 100},
                                                           {0.80, 0.10, 225},
                                                           {0.77, 0.13, 350},
                                                           {0.47, 0.08, 60},
                                                           {0.48, 0.11, 145}}};
    if (index < 10) return from_oklch(first[index][0], first[index][1], first[index][2]);
    return from_oklch(0.55 + 0.14 * (index % 3), 0.09, 137.5 * index);
}

std::string to_text(Color color) {
    std::string text = "#";
    for (const int part : {color.red, color.green, color.blue})
        for (const int digit : {part / 16, part % 16}) text += "0123456789abcdef"[digit];
    return text;
}

} // namespace tx::plot
