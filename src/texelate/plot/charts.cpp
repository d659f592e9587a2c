#include <texelate/plot/layout.hpp>

#include <texelate/core/shape.hpp>
#include <texelate/core/text.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace tx::plot {
namespace {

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

/// The same along a layer's curve. Where that is far from straight, they are 1, 3, 10 and so on, as far apart as fits.
std::vector<Tick> ticks_of(const Layer& layer, double low, double high, int most, double least_step) {
    const bool straight = std::abs(layer.share((low + high) / 2, low, high) - 0.5) < 0.1;
    std::vector<Tick> ticks = ticks_between(low, high, most, least_step);
    if (straight) {
        for (Tick& tick : ticks) tick.share = layer.share(std::lerp(low, high, tick.share), low, high);
        return ticks;
    }
    ticks.clear();
    const auto offer = [&](double value) {
        const double share = layer.share(value, low, high);
        const auto near = [&](const Tick& other) { return std::abs(other.share - share) < 0.6 / most; };
        if (value >= low && value <= high && std::ranges::none_of(ticks, near))
            ticks.push_back({share, rounded(value)});
    };
    offer(0);
    for (const double digit : {1, 3})
        for (int power = 38; power >= -38; --power)
            offer(digit * std::pow(10.0, power)), offer(-digit * std::pow(10.0, power));
    return ticks;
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
            return std::isfinite(value) ? sequential(layers[i].share(value, low, high)) : blank;
        });
        fit.draw_borders(figure, category(3)); // Red, which the scale lacks.
        if (high < low) continue;
        const int left = x + fit.width + 14;
        for (int row = 0; row < bar; ++row)
            canvas.rectangle(left, y + row, 14, 1, sequential(high > low ? 1 - row / (bar - 1.0) : 0.5));
        for (const Tick& tick : ticks_of(layers[i], low, high, std::clamp(bar / 45, 4, 8), whole ? 1 : 0)) {
            const double at = y + (1 - tick.share) * (bar - 1);
            canvas.rectangle(left + 14, std::lround(at), 4, 1, faint_ink);
            canvas.text({left + 22.0, at}, tick.text, {.size = 13, .color = faint_ink});
        }
    }
    return figure;
}

Figure category_map(const Heading& heading, const Mosaic& mosaic, const std::vector<std::int32_t>& kinds,
                    const std::vector<std::string>& names) {
    const Fit fit(mosaic, 680);
    Figure figure = figure_with_legend(heading, fit, names);
    Canvas& canvas = figure.canvas;
    fit.draw(figure, margin, heading_height, [&](std::size_t cell) { return category(kinds.at(cell)); });

    // Short names also go in the cells, which spares the reader from matching colours.
    const double size = std::min(0.5 * fit.pitch, 18.0);
    const auto fits = [&](const std::string& name) { return text_width(name, size) < 0.8 * fit.pitch; };
    if (size >= 8 && std::all_of(names.begin(), names.end(), fits)) {
        for (std::size_t i = 0; i < mosaic.centres.size(); ++i) {
            if (kinds[i] < 0) continue;
            canvas.text(fit.centre_of(figure, i), names.at(kinds[i]), {size, ink_on(category(kinds[i])), 0.5});
        }
    }
    return figure;
}

Figure line_chart(const Heading& heading, const std::vector<double>& values, const std::string& x_name, int first) {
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
    for (const Tick& tick : ticks_between(first, first + last, 12, 1))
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
