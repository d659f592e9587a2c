#include "app/chart.hpp"

#include "app/theme.hpp"
#include "support/files.hpp"

namespace demo {
namespace {

// One axis. A logarithmic one holds its range as powers of ten.
struct ChartAxis {
    bool logarithmic;
    double lowest = INFINITY, highest = -INFINITY;

    double along(double value) const { return logarithmic ? std::log10(value) : value; }
    void include(double value) {
        lowest = std::min(lowest, along(value));
        highest = std::max(highest, along(value));
    }
    void widen(double share) {
        const double least = 1e-5 * std::max(std::abs(lowest), std::abs(highest));
        const double margin = highest - lowest > least ? share * (highest - lowest) : std::max(0.5, 1e4 * least);
        lowest -= margin;
        highest += margin;
    }
    float fraction(double position) const { return static_cast<float>((position - lowest) / (highest - lowest)); }

    // Round positions, at most `room` of them.
    std::vector<double> ticks(double room) const {
        const double least = (highest - lowest) / std::max(room, 2.0);
        double step = std::pow(10, std::floor(std::log10(least)));
        step *= least <= 2 * step ? 2 : least <= 5 * step ? 5 : 10;
        if (logarithmic) step = std::max(step, 1.0);
        std::vector<double> positions;
        for (auto i = std::llround(std::ceil(lowest / step)); i * step <= highest; ++i) positions.push_back(i * step);
        return positions;
    }
    std::string label(double position) const {
        return logarithmic ? format("1e%g", position) : format("%.5g", position);
    }
};

} // namespace

void Series::add(double x, double y) {
    if (points.size() >= 400) {
        for (std::size_t i = 0; i < 200; ++i) points[i] = points[2 * i];
        points.resize(200);
    }
    points.emplace_back(static_cast<float>(x), static_cast<float>(y));
}

void chart(Canvas& canvas, const Rect& area, const std::vector<Series>& series, ChartScales scales) {
    canvas.fill(area, theme::panel);
    ChartAxis x{scales.log_x}, y{scales.log_y};
    const auto shown = [&](ImVec2 p) { return std::isfinite(x.along(p.x)) && std::isfinite(y.along(p.y)); };
    for (const Series& line : series)
        for (ImVec2 p : line.points)
            if (shown(p)) x.include(p.x), y.include(p.y);
    if (x.lowest > x.highest) return;
    x.widen(0);
    y.widen(0.06);

    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.PushClipRect(area.min(), area.max(), true);
    const Rect plot{area.x + 3.6f * em(), area.y + 2 * em(), area.width - 5 * em(), area.height - 3.8f * em()};
    for (double tick : y.ticks(plot.height / (2.2 * em()))) {
        const float down = 1 - y.fraction(tick);
        const std::string text = y.label(tick);
        draw.AddLine(plot.at(0, down), plot.at(1, down), theme::line);
        draw.AddText({plot.x - ImGui::CalcTextSize(text.c_str()).x - em() / 2, plot.at(0, down).y - em() / 2},
                     theme::faint, text.c_str());
    }
    for (double tick : x.ticks(plot.width / (3.5 * em()))) {
        const ImVec2 foot = plot.at(x.fraction(tick), 1);
        const std::string text = x.label(tick);
        draw.AddLine({foot.x, plot.y}, foot, theme::line);
        draw.AddText({foot.x - ImGui::CalcTextSize(text.c_str()).x / 2, foot.y + em() / 3}, theme::faint, text.c_str());
    }
    ImVec2 legend{plot.x, area.y + em() / 2};
    for (const Series& line : series) {
        // Segment by segment, since Dear ImGui's joined paths grow thin at sharp corners.
        const auto place = [&](ImVec2 p) { return plot.at(x.fraction(x.along(p.x)), 1 - y.fraction(y.along(p.y))); };
        for (std::size_t i = 1; i < line.points.size(); ++i)
            if (shown(line.points[i - 1]) && shown(line.points[i]))
                draw.AddLine(place(line.points[i - 1]), place(line.points[i]), line.colour, em() / 8);
        draw.AddText(legend, line.colour, line.name.c_str());
        if (!line.name.empty()) legend.x += ImGui::CalcTextSize(line.name.c_str()).x + em();
    }
    draw.PopClipRect();
}

} // namespace demo
