// Poisson's equation: the potential of a few charges, from a sparse solver.
#include "app/chart.hpp"
#include "app/demo.hpp"
#include "app/theme.hpp"

#include <texelate/core/text.hpp>
#include <texelate/linalg/solvers.hpp>
#include <texelate/texelate.hpp>

namespace demo {
namespace {

// Minus the Laplacian of a square grid with zero all round it: 4 on the diagonal, and -1 for each neighbour.
tx::linalg::CsrMatrix five_point_matrix(const tx::Context& gpu, int side) {
    std::vector<std::int32_t> offsets{0}, columns;
    std::vector<float> values;
    for (int cell = 0; cell < side * side; ++cell) {
        const int row = cell / side, col = cell % side;
        const std::pair<bool, int> stencil[] = {
            {row > 0, -side}, {col > 0, -1}, {true, 0}, {col < side - 1, 1}, {row < side - 1, side}};
        for (const auto& [exists, shift] : stencil) {
            if (!exists) continue;
            columns.push_back(cell + shift);
            values.push_back(shift == 0 ? 4 : -1);
        }
        offsets.push_back(static_cast<std::int32_t>(columns.size()));
    }
    return {gpu, {side * side, side * side}, offsets, columns, values};
}

class Poisson : public Demo {
public:
    explicit Poisson(tx::Context gpu) : gpu_(std::move(gpu)) {}

    void reset() override {
        matrix_.emplace(five_point_matrix(gpu_, side_));
        potential_ = tx::zeros(gpu_, {side_ * side_}).evaluate();
        charges_.clear();
        for (int i = 0; i < count_; ++i) {
            const float angle = 0.5f + 6.2832f * static_cast<float>(i) / static_cast<float>(count_);
            charges_.emplace_back(0.5f + 0.27f * std::cos(angle), 0.5f + 0.27f * std::sin(angle));
        }
        dragged_ = -1;
        iterations_ = 0;
        residuals_.points.clear();
        place_charges();
    }

    // Each step starts a new solve from the last answer, so the field can follow a charge that moves.
    bool step() override {
        if (finished_) return false;
        const auto solve = std::array{tx::linalg::cg, tx::linalg::bicgstab, tx::linalg::gmres}[solver_];
        const auto solution = solve(*matrix_, density_, {.rtol = 1e-4, .max_iterations = batch_, .x0 = potential_});
        potential_ = solution.x;
        iterations_ += solution.iterations;
        residual_ = solution.relative_residual;
        finished_ = solution.stop != tx::linalg::Stop::max_iterations;
        stop_ = finished_ ? to_text(solution.stop) : "solving";
        residuals_.add(static_cast<double>(iterations_), residual_);
        return true;
    }

    void refresh() override {
        if (moved_) place_charges();
        const auto peak = tx::max(tx::abs(potential_)).evaluate();
        picture_ = tx::to_texture(tx::reshape(0.5f + 0.5f * potential_ / tx::maximum(peak, 1e-9f), {side_, side_}));
        peak_ = peak.item();
    }

    void controls(Controls& ui) override {
        wants_reset |= ui.choice("Solver", solver_, {"CG", "BiCGSTAB", "GMRES"});
        ui.slider("Iterations a step", batch_, 1, 200);
        wants_reset |= ui.slider("Side", side_, 16, 512);
        wants_reset |= ui.slider("Charges", count_, 1, 8);
        ui.figure("Unknowns", side_ * side_);
        ui.figure("Iterations", static_cast<double>(iterations_), "%.0f");
        if (stop_ != "waiting") ui.figure("Residual", residual_, "%.2e");
        ui.figure("Peak potential", peak_, "%.4f");
        ui.figure("Status", stop_);
    }

    void view(Controls& ui, Canvas& canvas, Rect area) override {
        const Rect box =
            caption(area.cut_left(std::min(0.68f * area.width, area.height), em()), "The potential: drag a charge")
                .square();
        canvas.image(box, picture_, {.palette = Palette::signed_, .smooth = true, .contours = 28});
        drag(ui.pointer("field", box));
        ImDrawList& draw = *ImGui::GetWindowDrawList();
        for (std::size_t i = 0; i < charges_.size(); ++i) {
            const ImVec2 at = box.at(charges_[i].x, charges_[i].y);
            const float arm = 0.3f * em();
            draw.AddCircleFilled(at, 2 * arm, theme::background);
            draw.AddRectFilled({at.x - arm, at.y - arm / 4}, {at.x + arm, at.y + arm / 4}, theme::text);
            if (i % 2 == 0) draw.AddRectFilled({at.x - arm / 4, at.y - arm}, {at.x + arm / 4, at.y + arm}, theme::text);
            ui.report(tx::concat("charge-", i + 1), tx::concat(charges_[i].x, ',', charges_[i].y));
        }
        area = caption(area, "Against iterations");
        chart(canvas, area.cut_top(box.height), {residuals_}, {.log_y = true});
    }

    Pointer autoplay(int frame) const override {
        const bool dragging = frame >= 20 && frame < 40;
        return {
            .over = dragging, .held = dragging, .place = {0.5f + 0.002f * (frame - 20), 0.6f + 0.006f * (frame - 20)}};
    }

private:
    // Each charge is a narrow Gaussian whose integral is 1 or -1, times the area of a cell.
    void place_charges() {
        constexpr float width = 0.04f;
        const float spacing = 1.f / static_cast<float>(side_);
        const auto centres = (tx::arange<float>(gpu_, side_) + 0.5f) * spacing;
        auto density = tx::zeros(gpu_, {side_, side_}).evaluate();
        float strength = spacing * spacing / (6.2831853f * width * width);
        for (ImVec2 charge : charges_) {
            const auto x = centres - charge.x, y = tx::expand_dims(centres, 1) - charge.y;
            density.assign(density + strength * tx::exp((x * x + y * y) * (-0.5f / (width * width))));
            strength = -strength;
        }
        density_ = tx::reshape(density, {-1});
        moved_ = finished_ = false;
        stop_ = "waiting";
    }

    void drag(const Pointer& mouse) {
        if (!mouse.held || charges_.empty()) {
            dragged_ = -1;
            return;
        }
        const auto distance = [&](ImVec2 charge) {
            return std::hypot(charge.x - mouse.place.x, charge.y - mouse.place.y);
        };
        const auto closer = [&](ImVec2 a, ImVec2 b) { return distance(a) < distance(b); };
        if (dragged_ < 0) dragged_ = std::min_element(charges_.begin(), charges_.end(), closer) - charges_.begin();
        const ImVec2 to{std::clamp(mouse.place.x, 0.05f, 0.95f), std::clamp(mouse.place.y, 0.05f, 0.95f)};
        if (to.x == charges_[dragged_].x && to.y == charges_[dragged_].y) return;
        charges_[dragged_] = to;
        moved_ = wants_refresh = true;
    }

    tx::Context gpu_;
    int solver_ = 0, batch_ = 6, side_ = 48, count_ = 4;
    std::optional<tx::linalg::CsrMatrix> matrix_;
    tx::Array<float> density_, potential_;
    std::vector<ImVec2> charges_;
    std::ptrdiff_t dragged_ = -1;
    bool moved_ = false, finished_ = false;
    std::int64_t iterations_ = 0;
    double residual_ = 0, peak_ = 0;
    std::string stop_ = "waiting";
    tx::Texture picture_;
    Series residuals_{"|b - A x| / |b|", theme::amber};
};

} // namespace

const DemoEntry poisson{
    "poisson", "Poisson's equation", "Drag electric charges while a sparse solver finds their field.",
    "The potential x in an earthed box solves A x = b, where b is the charge in each cell and A compares a cell with "
    "its neighbours.\n\n"
    "An iteration is a sparse product, some dot products and some sums: gathers, reductions and maps. Each step "
    "restarts the solver from its last answer, so longer steps need fewer iterations in all.",
    make_demo<Poisson>};

} // namespace demo
