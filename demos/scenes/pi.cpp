// Monte Carlo pi: random numbers, a test and a count.
#include "app/chart.hpp"
#include "app/demo.hpp"
#include "app/theme.hpp"
#include "support/files.hpp"

#include <texelate/texelate.hpp>

#include <numbers>

namespace demo {
namespace {

class MonteCarloPi : public Demo {
public:
    explicit MonteCarloPi(tx::Context gpu) : gpu_(std::move(gpu)) {}

    void reset() override {
        thrown_ = inside_ = batches_ = 0;
        darts_ = {};
        estimates_.points.clear();
    }

    bool step() override {
        // Batches grow with the total until they reach the slider's size, so the chart starts from a few darts.
        const std::int64_t rows =
            std::clamp<std::int64_t>(thrown_ / row / 8, 1, (std::int64_t{1} << batch_bits_) / row);
        const std::uint64_t seed = static_cast<std::uint64_t>(seed_) << 40 | batches_++;
        const auto darts = tx::random_uniform(gpu_, {rows, row, 2}, seed).evaluate();
        const auto x = tx::at(darts, 0, 2), y = tx::at(darts, 1, 2);
        inside_ += tx::count_nonzero(x * x + y * y < 1.0f).item();
        thrown_ += rows * row;
        darts_ = tx::to_texture(tx::slice(darts, {{0, most_drawn / row}}));
        if (estimates_.points.empty() || thrown_ > 1.02 * estimates_.points.back().x)
            estimates_.add(thrown_, estimate());
        return true;
    }

    void refresh() override {}

    void controls(Controls& ui) override {
        ui.slider("Batch bits", batch_bits_, 6, 22);
        wants_reset |= ui.slider("Seed", seed_, 1, 100);
        ui.figure("Darts a step", 1 << batch_bits_, "up to %.0f");
        ui.figure("Darts", static_cast<double>(thrown_), "%.0f");
        ui.figure("Inside", static_cast<double>(inside_), "%.0f");
        if (thrown_ == 0) return;
        ui.figure("Estimate", estimate(), "%.7f");
        ui.figure("Error", estimate() - std::numbers::pi, "%+.1e");
        ui.figure("Standard error", standard_error(static_cast<double>(thrown_)), "%.1e");
    }

    void view(Controls& ui, Canvas& canvas, Rect area) override {
        Rect top = area.cut_top(0.58f * area.height, em());
        const Rect board =
            caption(top.cut_left(std::min(top.height - 1.45f * em(), top.width / 2), em()), "The latest darts")
                .square();
        canvas.fill(board, theme::panel);
        ui.pointer("board", board);
        if (darts_.id())
            canvas.raw(board, [this, size = em() / 7] {
                glEnable(GL_PROGRAM_POINT_SIZE);
                glUniform1f(points_.uniform("size"), size * ImGui::GetIO().DisplayFramebufferScale.x);
                glBindTexture(GL_TEXTURE_2D, darts_.id());
                points_.draw(GL_POINTS, darts_.width() * darts_.height());
            });
        ImDrawList& draw = *ImGui::GetWindowDrawList();
        draw.PathArcTo(board.at(0, 1), board.width, 0, -std::numbers::pi_v<float> / 2, 48);
        draw.PathStroke(theme::text, 0, em() / 10);

        Series high{"two standard errors", theme::faint}, low{"", theme::faint}, exact{"pi", theme::green};
        Series error{"error", theme::amber}, expected{"standard error: 1.64 / sqrt(darts)", theme::faint};
        for (ImVec2 point : estimates_.points) {
            high.add(point.x, std::numbers::pi + 2 * standard_error(point.x));
            low.add(point.x, std::numbers::pi - 2 * standard_error(point.x));
            exact.add(point.x, std::numbers::pi);
            error.add(point.x, std::abs(point.y - std::numbers::pi));
            expected.add(point.x, standard_error(point.x));
        }
        chart(canvas, caption(top, "The estimate, against darts thrown"), {high, low, exact, estimates_},
              {.log_x = true});
        chart(canvas, caption(area, "Each further digit takes a hundred times the darts"), {expected, error},
              {true, true});
    }

private:
    static constexpr int row = 64;
    static constexpr int most_drawn = 4096;

    double estimate() const { return 4.0 * static_cast<double>(inside_) / static_cast<double>(thrown_); }
    static double standard_error(double darts) { return std::sqrt(std::numbers::pi * (4 - std::numbers::pi) / darts); }

    tx::Context gpu_;
    Program points_{{GL_VERTEX_SHADER, source("shaders/darts.glsl")},
                    {GL_FRAGMENT_SHADER, source("shaders/tint.glsl")}};
    int batch_bits_ = 16, seed_ = 1;
    std::int64_t thrown_ = 0, inside_ = 0, batches_ = 0;
    tx::Texture darts_;
    Series estimates_{"estimate", theme::amber};
};

} // namespace

const DemoEntry pi{
    "pi", "Monte Carlo pi", "Throw random darts, count the hits, and watch the estimate converge.",
    "A quarter circle covers pi / 4 of its square, so four times the share of darts inside it estimates pi.\n\n"
    "Each fragment makes its own random numbers from its position and a seed. The test fuses into the count, and "
    "only that one integer comes back to the host.",
    make_demo<MonteCarloPi>};

} // namespace demo
