// Charts that draw something in each cell: dots, fans or text.
#include <texelate/plot/layout.hpp>

#include <numbers>

namespace tx::plot {

Figure dot_map(const Heading& heading, const Mosaic& mosaic, const std::vector<std::vector<std::int32_t>>& kinds,
               const std::vector<std::string>& names) {
    const Fit fit(mosaic, 680);
    Figure figure = figure_with_legend(heading, fit, names);
    fit.draw(figure, margin, heading_height, [](std::size_t) { return blank; });
    fit.draw_borders(figure, faint_ink);
    std::size_t most = 1;
    for (const std::vector<std::int32_t>& dots : kinds) most = std::max(most, dots.size());
    // Dots a golden angle apart pack a disc evenly, as a sunflower's seeds do.
    const double step = std::min(0.42 * fit.pitch / std::sqrt(most), 6.0), size = std::max(1.5 * step, 2.0);
    for (std::size_t cell = 0; cell < kinds.size(); ++cell) {
        const Point centre = fit.centre_of(figure, cell);
        for (std::size_t i = 0; i < kinds[cell].size(); ++i) {
            const double radius = kinds[cell].size() > 1 ? step * std::sqrt(i + 0.5) : 0, angle = 2.39996 * i;
            const Point at{centre.x + radius * std::sin(angle), centre.y - radius * std::cos(angle)};
            figure.canvas.line(at, at, size, kinds[cell][i] < 0 ? faint_ink : category(kinds[cell][i]));
        }
    }
    return figure;
}

Figure fan_map(const Heading& heading, const Mosaic& mosaic, const std::vector<Layer>& layers) {
    const Fit fit(mosaic, 680);
    std::vector<std::string> names(layers.size());
    std::ranges::transform(layers, names.begin(), &Layer::name);
    Figure figure = figure_with_legend(heading, fit, names);
    fit.draw(figure, margin, heading_height, [](std::size_t) { return blank; });
    fit.draw_borders(figure, faint_ink);
    const int every = static_cast<int>(std::ceil(24 / fit.pitch));
    const double row_height = mosaic.hexagons ? std::sqrt(0.75) : 1, most = 0.47 * fit.pitch * every * row_height;
    const double angle = 2 * std::numbers::pi / std::max<std::size_t>(layers.size(), 2);
    for (int i = 0; i < std::ssize(layers); ++i) {
        const auto [low, high] = std::ranges::minmax(layers[i].values);
        for (std::size_t cell = 0; cell < mosaic.centres.size(); ++cell) {
            const Point place = mosaic.centres[cell];
            const auto chosen = [&](double index, int extent) {
                return std::lround(index) % every ==
                       std::min((every - 1) / 2, static_cast<int>(extent / fit.pitch / 2));
            };
            if (!chosen(std::floor(place.x), fit.width) || !chosen(place.y / row_height, fit.height)) continue;
            const double share = layers[i].share(layers[i].values.at(cell), low, high);
            figure.canvas.wedge(fit.centre_of(figure, cell), most * std::sqrt(share), i * angle, (i + 1) * angle,
                                category(i));
        }
    }
    return figure;
}

Figure heat_table(const Heading& heading, const std::vector<std::string>& row_names,
                  const std::vector<std::string>& column_names, const std::vector<Shaded>& cells) {
    constexpr int height = 30;
    double widest = 40, longest = 40;
    for (const std::string& name : row_names) widest = std::clamp(text_width(name, 15) + 1, widest, 280.0);
    for (const Shaded& cell : cells) longest = std::max(longest, text_width(cell.text, 13));
    const int left = margin + static_cast<int>(widest) + 12, width = static_cast<int>(longest) + 16;
    const int rows = static_cast<int>(row_names.size()), columns = static_cast<int>(column_names.size());
    Figure figure = headed_figure(heading, left - margin + columns * width, (rows + 1) * height);
    for (int row = -1; row < rows; ++row) {
        const int y = heading_height + (row + 1) * height;
        if (row >= 0) figure.canvas.text({margin, y + height / 2.0}, row_names[row], {.size = 15, .width = widest});
        for (int column = 0; column < columns; ++column) {
            const Point middle{left + (column + 0.5) * width, y + height / 2.0};
            if (row < 0) {
                figure.canvas.text(middle, column_names[column], {15, ink, 0.5, width - 4.0});
                continue;
            }
            const Shaded& cell = cells.at(row * columns + column);
            figure.canvas.rectangle(left + column * width, y, width - 1, height - 1, diverging(cell.share));
            figure.canvas.text(middle, cell.text, {13, ink_on(diverging(cell.share)), 0.5});
        }
    }
    return figure;
}

} // namespace tx::plot
