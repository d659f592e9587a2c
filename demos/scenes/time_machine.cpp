// The time machine's table, filled in one cell a step.
#include "app/demo.hpp"
#include "app/theme.hpp"
#include "history/era.hpp"
#include "support/files.hpp"

namespace demo {
namespace {

class TimeMachine : public Demo {
public:
    explicit TimeMachine(const tx::Context&) {}

    void reset() override {
        rows_.clear();
        problem_.emplace(8 << size_, 1 << size_);
        for (history::Job job : history::jobs) exact_[static_cast<int>(job)] = history::on_cpu<double>(*problem_, job);
        for (const history::Era& era : history::eras())
            rows_.push_back({era, era.lacks.empty() ? "" : "unavailable: the driver lacks " + era.lacks});
        next_ = 0;
    }

    // It goes round the table for as long as it plays, so the times are measured again and again.
    bool step() override {
        if (rows_.empty()) return false;
        const auto row_of = [&]() -> Row& { return rows_[next_ / 3 % rows_.size()]; };
        while (!row_of().problem.empty()) ++next_; // This ends, as the CPU's row always runs.
        Row& row = row_of();
        const std::size_t job = next_++ % 3;
        try {
            if (!row.machine) row.machine = row.era.start(*problem_);
            if (!row.cells[job]) row.machine->run(history::jobs[job]); // Drivers finish compiling at the first draw.
            row.cells[job] = history::measure(*row.machine, history::jobs[job], exact_[job], 1);
        } catch (const std::runtime_error& error) {
            row.problem = std::string("failed: ") + error.what();
        }
        return true;
    }

    void refresh() override {}
    float seconds_per_step() const override { return 0.1f; }

    void controls(Controls& ui) override {
        wants_reset |= ui.slider("Size", size_, 3, 8);
        ui.figure("Texels folded", format("%d × %d", 8 << size_, 8 << size_));
        ui.figure("SOM samples", 1 << 2 * size_);
        ui.choice("Source of", job_, {"sum", "maximum", "SOM"});
        ui.choice("Left", shown_[0], {"NV", "ARB", "GLSL", "compute"});
        ui.choice("Right", shown_[1], {"NV", "ARB", "GLSL", "compute"});
    }

    void view(Controls& ui, Canvas& canvas, Rect area) override {
        if (rows_.empty()) return;
        const float height = 1.9f * em();
        const Rect table = area.cut_top(height * static_cast<float>(rows_.size() + 2) + em(), em());
        canvas.fill(table, theme::panel);
        Rect rest = table.inset(em() / 2);
        const auto write = [&](const Rect& line, float across, ImU32 colour, const std::string& text,
                               bool right = true) {
            const ImVec2 at = line.at(across, 0.5f);
            ImGui::GetWindowDrawList()->AddText(
                {at.x - (right ? ImGui::CalcTextSize(text.c_str()).x : 0), at.y - em() / 2}, colour, text.c_str());
        };
        const auto column = [](int job, int part) {
            return 0.305f + 0.222f * job + std::array{0.f, 0.062f, 0.142f}[part];
        };
        const Rect names = rest.cut_top(height), headings = rest.cut_top(height);
        for (int job = 0; job < 3; ++job) {
            write(names, column(job, 2), theme::blue, history::job_names[job]);
            for (int part = 0; part < 3; ++part)
                write(headings, column(job, part), theme::faint, std::array{"passes", "ms", "error"}[part]);
        }
        write(headings, 1, theme::faint, "map");
        for (const Row& row : rows_) {
            const Rect line = rest.cut_top(height);
            ImGui::GetWindowDrawList()->AddLine(line.min(), line.at(1, 0), theme::line);
            write(line, 0, theme::blue, row.era.year, false);
            write(line, 0.048f, theme::text, row.era.name, false);
            ui.report(row.era.name, row.problem.empty() ? "available" : row.problem);
            if (!row.problem.empty())
                write(line, 0.27f, row.era.lacks.empty() ? theme::red : theme::faint, row.problem, false);
            for (int job = 0; job < 3 && row.problem.empty() && row.cells[job]; ++job) {
                const history::Measurement& cell = *row.cells[job];
                write(line, column(job, 0), theme::text,
                      row.era.folder.empty() ? "-" : std::to_string(cell.answer.passes));
                write(line, column(job, 1), theme::text, format("%.2f", cell.milliseconds));
                write(line, column(job, 2),
                      cell.error <= 1e-5  ? theme::green
                      : cell.error < 1e-2 ? theme::amber
                                          : theme::red,
                      cell.error == 0 ? "0" : format("%.1e", cell.error));
                ui.report(row.era.name + " " + history::job_names[job] + " error", cell.error);
                if (job == 2)
                    swatch({line.max().x - height + 4, line.y + 2, height - 4, height - 4}, cell.answer.values);
            }
        }
        const float half = (area.width - em()) / 2;
        for (int side = 0; side < 2; ++side) {
            const history::Era& era = rows_[shown_[side]].era;
            code_pane(canvas, side ? "right" : "left", caption(area.cut_left(half, em()), era.name),
                      era.listing(history::jobs[job_]));
        }
    }

private:
    struct Row {
        history::Era era;
        // Why it shows no figures, if it does not.
        std::string problem;
        std::unique_ptr<history::Machine> machine{};
        std::array<std::optional<history::Measurement>, 3> cells{};
    };

    // The nodes after the step, as colours.
    static void swatch(const Rect& area, const std::vector<double>& nodes) {
        constexpr int side = history::map_side;
        for (int k = 0; k < history::map_nodes; ++k) {
            const auto channel = [&](int c) { return static_cast<float>(nodes[4 * k + c]); };
            const int row = k / side, col = k % side;
            ImGui::GetWindowDrawList()->AddRectFilled(area.at(1.f * col / side, 1.f * row / side),
                                                      area.at((col + 1.f) / side, (row + 1.f) / side),
                                                      ImColor(channel(0), channel(1), channel(2)));
        }
    }

    int size_ = 5, job_ = 0;
    std::array<int, 2> shown_{0, 2};
    std::optional<history::Problem> problem_;
    std::array<std::vector<double>, 3> exact_;
    std::vector<Row> rows_;
    std::size_t next_ = 0;
};

} // namespace

const DemoEntry time_machine{
    "time-machine", "Time machine", "Run the same jobs as assembly from 2002, as GLSL and as compute shaders.",
    "A sum, a maximum and one step of a batch SOM, written as each era of OpenGL demanded and run on your driver. "
    "Errors are relative to float64.\n\n"
    "A paper of 2005 found a SOM on graphics hardware as precise as on the CPU, and faster. Compare the last row, and "
    "see what narrower targets cost.",
    make_demo<TimeMachine>};

} // namespace demo
