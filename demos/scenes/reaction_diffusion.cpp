// Reaction-diffusion: a stencil in a ping-pong loop, exposed by a reduction.
#include "app/chart.hpp"
#include "app/demo.hpp"
#include "app/theme.hpp"
#include "support/files.hpp"

#include <texelate/texelate.hpp>

namespace demo {
namespace {

// The first call records the pass, and later ones replay it with new cells and rates.
auto compile_reaction() {
    const tx::Kernel<float> react(source("shaders/gray_scott.glsl"),
                                  {.edge = tx::Edge::wrap, .name = "gray_scott.glsl"});
    return tx::compile([react](const auto& cells, const auto& feed, const auto& kill) {
        return react({cells.shape()[0], cells.shape()[1]}, {{"cells", cells}, {"feed", feed}, {"kill", kill}});
    });
}

class ReactionDiffusion : public Demo {
public:
    explicit ReactionDiffusion(tx::Context gpu) : gpu_(std::move(gpu)) {}

    void reset() override {
        cells_ = tx::broadcast_to(gpu_.upload({1.f, 0.f}), {side_, side_, 2}).evaluate();
        for (int i = 1; i <= 14; ++i) drop({std::fmod(0.755f * i, 1.f), std::fmod(0.57f * i, 1.f)}, 3);
        time_ = 0;
        history_ = {{"maximum", theme::amber}, {"mean", theme::green}, {"minimum", theme::blue}};
    }

    bool step() override {
        const auto scope = gpu_.scope();
        for (int i = 0; i < speed_; ++i) cells_ = react_(cells_, feed_, kill_);
        time_ += speed_;
        return true;
    }

    void refresh() override {
        const auto scope = gpu_.scope();
        if (stir_) drop(*std::exchange(stir_, std::nullopt), brush_);
        const auto v = tx::slice(cells_, {{}, {}, {1, 2}}).evaluate();
        // The picture takes its range from the reduction while that is still on the GPU.
        const auto lowest = tx::min(v), highest = tx::max(v), mean = tx::mean(v);
        tx::evaluate(lowest, highest, mean);
        picture_ = tx::to_texture(exposure_ == 0 ? (v - lowest) / tx::maximum(highest - lowest, 1e-6f) : v);
        figures_ = tx::stack({highest, mean, lowest}).to_vector();
        for (std::size_t i = 0; i < figures_.size(); ++i) history_[i].add(static_cast<double>(time_), figures_[i]);
    }

    void controls(Controls& ui) override {
        constexpr float rates[][2] = {{0.0545f, 0.062f}, {0.03f, 0.062f}, {0.029f, 0.057f}, {0.014f, 0.045f}};
        if (ui.choice("Pattern", pattern_, {"coral", "cells", "maze", "waves"}))
            feed_ = rates[pattern_][0], kill_ = rates[pattern_][1];
        ui.slider("Feed", feed_, 0.005f, 0.09f, "%.4f");
        ui.slider("Kill", kill_, 0.04f, 0.07f, "%.4f");
        ui.slider("Speed", speed_, 1, 64);
        ui.slider("Brush", brush_, 1, 16, "%.0f");
        wants_reset |= ui.slider("Side", side_, 64, 1024);
        wants_refresh |= ui.choice("Exposure", exposure_, {"automatic", "fixed"});
        if (figures_.empty()) return;
        ui.figure("Maximum", figures_[0], "%.4f");
        ui.figure("Mean", figures_[1], "%.4f");
        ui.figure("Minimum", figures_[2], "%.4f");
    }

    void view(Controls& ui, Canvas& canvas, Rect area) override {
        const Rect dish =
            caption(area.cut_left(std::min(0.68f * area.width, area.height), em()), "Chemical V: drag to stir more in")
                .square();
        canvas.image(dish, picture_, {.palette = Palette::sea, .smooth = true});
        const Pointer mouse = ui.pointer("dish", dish);
        if (mouse.held) stir_ = mouse.place, wants_refresh = true;
        if (mouse.over)
            ImGui::GetWindowDrawList()->AddCircle(ImGui::GetMousePos(), brush_ * dish.width / side_, theme::text);
        area = caption(area, "V over time");
        chart(canvas, area.cut_top(dish.height), history_);
    }

    Pointer autoplay(int frame) const override {
        const float turn = 0.11f * static_cast<float>(frame), radius = 0.0035f * static_cast<float>(frame);
        const bool stirring = frame >= 10 && frame < 70;
        return {.over = stirring,
                .held = stirring,
                .place = {0.34f + radius * std::cos(turn), 0.5f + 1.35f * radius * std::sin(turn)}};
    }

private:
    // Fills a disc, whose radius is in cells, with a mixture that starts the reaction.
    void drop(ImVec2 place, float radius) {
        const auto side = static_cast<float>(cells_.shape()[0]);
        const auto centres = tx::arange<float>(gpu_, cells_.shape()[0]) + 0.5f;
        const auto x = centres - place.x * side, y = tx::expand_dims(centres, 1) - place.y * side;
        const auto inside = x * x + y * y < radius * radius;
        cells_.assign(tx::where(tx::expand_dims(inside, 2), gpu_.upload({0.4f, 0.35f}), cells_));
    }

    tx::Context gpu_;
    decltype(compile_reaction()) react_ = compile_reaction();
    int pattern_ = 0, speed_ = 6, side_ = 128, exposure_ = 0;
    float feed_ = 0.0545f, kill_ = 0.062f, brush_ = 3;
    std::int64_t time_ = 0;
    // The last axis holds U and V.
    tx::Array<float> cells_;
    std::optional<ImVec2> stir_;
    tx::Texture picture_;
    std::vector<float> figures_;
    std::vector<Series> history_;
};

} // namespace

const DemoEntry reaction_diffusion{
    "reaction-diffusion", "Reaction-diffusion", "Stir two chemicals, with the exposure set by a reduction on the GPU.",
    "Two chemicals spread and react. A kernel reads each cell and its four neighbours from one texture and writes "
    "another; then the two swap roles.\n\n"
    "A reduction finds the range of V, and the picture is scaled by it without waiting for the host.",
    make_demo<ReactionDiffusion>};

} // namespace demo
