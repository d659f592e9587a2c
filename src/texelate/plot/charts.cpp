#include <texelate/plot/charts.hpp>

#include <texelate/core/shape.hpp>
#include <texelate/core/text.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace tx::plot {
namespace {

constexpr int margin = 28;
constexpr int heading_height = 92;
constexpr int least_width = 640;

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
Figure headed_figure(const Heading& heading, int width, int height) {
    Figure figure{Canvas(std::max(width + 2 * margin, least_width), heading_height + height + margin)};
    const double room = figure.canvas.width() - 2 * margin;
    figure.canvas.text({margin, 36}, heading.title, {.size = 24, .width = room});
    figure.canvas.text({margin, 66}, heading.subtitle, {.size = 15, .color = faint_ink, .width = room});
    return figure;
}

struct Tick {
    double share = 0;
    std::string text;
};

/// At most about `most` round numbers between two ends, at least `least_step` apart.
std::vector<Tick> ticks_between(double low, double high, int most, double least_step = 0) {
    if (high <= low) return {{0.5, rounded(low, 6)}};
    const double wanted = std::max((high - low) / most, least_step);
    const double power = std::pow(10.0, std::floor(std::log10(wanted)));
    const double step = power * (wanted <= power ? 1 : wanted <= 2 * power ? 2 : wanted <= 5 * power ? 5 : 10);
    std::vector<Tick> ticks;
    const double first = std::ceil(low / step - 1e-6);
    for (int i = 0; i <= most && first + i <= high / step + 1e-6; ++i)
        ticks.push_back({((first + i) * step - low) / (high - low), rounded((first + i) * step, 9)});
    return ticks.size() < 2 && most < 16 ? ticks_between(low, high, 2 * most, least_step) : ticks;
}

} // namespace

std::string rounded(double value, int digits) {
    std::array<char, 40> text{};
    if (std::abs(value) < 1e7) digits = std::max(digits, 1 + static_cast<int>(std::log10(std::abs(value) + 1)));
    char* end = text.data() + text.size();
    return {text.data(), std::to_chars(text.data(), end, value + 0.0, std::chars_format::general, digits).ptr};
}

Figure heat_maps(const Heading& heading, const Mosaic& mosaic, const std::vector<Layer>& layers) {
    const int count = static_cast<int>(layers.size());
    const int across = count <= 3 ? std::max(count, 1) : count == 4 ? 2 : count <= 9 ? 3 : 4;
    const Fit fit(mosaic, across == 1 ? 680 : across == 2 ? 440 : 300);
    const int name_height = count == 1 && layers[0].name.empty() ? 0 : 30;
    const int bar = std::max(fit.height, 110);
    const int width = std::max(fit.width, 110) + 112;
    const int height = name_height + bar + margin;
    Figure figure = headed_figure(heading, across * width - 12, ceil_div(count, across) * height - margin);
    Canvas& canvas = figure.canvas;
    for (int i = 0; i < count; ++i) {
        const std::vector<float>& values = layers[i].values;
        double low = std::numeric_limits<double>::infinity();
        double high = -low;
        bool whole = true;
        for (const double value : values) {
            if (!std::isfinite(value)) continue;
            low = std::min(low, value);
            high = std::max(high, value);
            whole = whole && value == std::floor(value);
        }
        const int x = margin + i % across * width;
        const int y = heading_height + i / across * height + name_height;
        canvas.text({1.0 * x, y - 17.0}, layers[i].name, {.size = 17, .width = width - 20.0});
        fit.draw(figure, x, y, [&](std::size_t cell) {
            const double value = values.at(cell);
            return std::isfinite(value) ? sequential(high > low ? (value - low) / (high - low) : 0.5) : blank;
        });
        if (high < low) continue;
        const int left = x + fit.width + 14;
        for (int row = 0; row < bar; ++row)
            canvas.rectangle(left, y + row, 14, 1, sequential(high > low ? 1 - row / (bar - 1.0) : 0.5));
        for (const Tick& tick : ticks_between(low, high, std::clamp(bar / 45, 4, 8), whole ? 1 : 0)) {
            const double at = y + (1 - tick.share) * (bar - 1);
            canvas.rectangle(left + 14, std::lround(at), 4, 1, faint_ink);
            canvas.text({left + 22.0, at}, tick.text, {.size = 13, .color = faint_ink});
        }
    }
    return figure;
}

Figure category_map(const Heading& heading, const Mosaic& mosaic, const std::vector<std::int32_t>& kinds,
                    const std::vector<std::string>& names) {
    constexpr int most_listed = 24;
    constexpr int line_height = 27;
    const Fit fit(mosaic, 680);
    const int count = static_cast<int>(names.size());
    const int listed = count <= most_listed ? count : most_listed - 1;
    double widest = listed < count ? 110 : 40;
    for (int i = 0; i < listed; ++i) widest = std::min(std::max(widest, text_width(names[i], 16) + 1), 260.0);
    Figure figure = headed_figure(heading, fit.width + 52 + static_cast<int>(widest),
                                  std::max(fit.height, line_height * std::min(count, most_listed)));
    Canvas& canvas = figure.canvas;
    fit.draw(figure, margin, heading_height, [&](std::size_t cell) { return category(kinds.at(cell)); });

    // Short names also go in the cells, which spares the reader from matching colours.
    const double size = std::min(0.5 * fit.pitch, 18.0);
    const auto fits = [&](const std::string& name) { return text_width(name, size) < 0.8 * fit.pitch; };
    if (size >= 8 && std::all_of(names.begin(), names.end(), fits)) {
        for (std::size_t i = 0; i < mosaic.centres.size(); ++i) {
            if (kinds[i] < 0) continue;
            const Color under = category(kinds[i]);
            const bool light = 0.3 * under.red + 0.6 * under.green + 0.1 * under.blue > 150;
            canvas.text(fit.centre_of(figure, i), names.at(kinds[i]), {size, light ? ink : paper, 0.5});
        }
    }
    for (int i = 0; i < std::min(count, most_listed); ++i) {
        const Point at{margin + fit.width + 32.0, heading_height + 11.0 + i * line_height};
        if (i < listed) canvas.cell(at, 18, mosaic.hexagons, category(i));
        canvas.text({at.x + 19, at.y}, i < listed ? names[i] : concat("and ", count - listed, " more"),
                    {.size = 16, .color = i < listed ? ink : faint_ink, .width = widest});
    }
    return figure;
}

Figure line_chart(const Heading& heading, const std::vector<double>& values, const std::string& x_name) {
    constexpr int left = margin + 64;
    constexpr int width = 700;
    constexpr int height = 340;
    constexpr int bottom = heading_height + height;
    Figure figure = headed_figure(heading, left - margin + width + 8, height + 48);
    Canvas& canvas = figure.canvas;
    if (values.empty()) return figure;
    const auto ends = std::minmax_element(values.begin(), values.end());
    const double spare = 0.06 * (*ends.second - *ends.first);
    const double low = *ends.first >= 0 ? std::max(*ends.first - spare, 0.0) : *ends.first - spare;
    const double high = *ends.second + spare;
    const double last = values.size() - 1.0;
    for (const Tick& tick : ticks_between(low, high, 7)) {
        canvas.rectangle(left, std::lround(bottom - tick.share * height), width, 1, blank);
        canvas.text({left - 12.0, bottom - tick.share * height}, tick.text, {13, faint_ink, 1});
    }
    canvas.rectangle(left, bottom, width, 1, faint_ink);
    for (const Tick& tick : ticks_between(0, last, 12, 1))
        canvas.text({left + tick.share * width, bottom + 17.0}, tick.text, {13, faint_ink, 0.5});
    canvas.text({left + width / 2.0, bottom + 42.0}, x_name, {15, faint_ink, 0.5});
    const auto point = [&](std::size_t i) -> Point {
        return {left + width * (last > 0 ? i / last : 0.5),
                bottom - height * (high > low ? (values[i] - low) / (high - low) : 0.5)};
    };
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (i > 0) canvas.line(point(i - 1), point(i), 2.5, category(0));
        if (values.size() <= 60) canvas.line(point(i), point(i), 9, category(0));
    }
    return figure;
}

} // namespace tx::plot
