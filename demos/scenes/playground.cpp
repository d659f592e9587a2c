// The kernel playground: a map and a reducer in GLSL, compiled as they are typed.
#include "app/chart.hpp"
#include "app/demo.hpp"
#include "app/theme.hpp"
#include "scenes/drafts.hpp"
#include "support/files.hpp"

#include <imgui_stdlib.h>
#include <texelate/texelate.hpp>

#include <cstring>

namespace demo {
namespace {

// A text box with line numbers, which marks the line of an error.
struct Editor {
    std::string name;
    std::string signature;
    Drafts drafts;
    bool edited = true;
    std::string error{};
    // A box that has the cursor keeps a copy of its text, so each text that is chosen gets a new box.
    int box = 0;

    void show_chosen() { edited = true, ++box; }

    // The engine's messages name the place as NAME:LINE. This is 0 if there is no error, or it has no line.
    int error_line() const {
        const std::size_t at = error.find(name + ":");
        return at == std::string::npos ? 0 : std::atoi(error.c_str() + at + name.size() + 1);
    }

    // Tries the text if it has changed. A kernel that fails leaves the last good one running.
    template <class Kernel, class Trial> void compile(std::optional<Kernel>& running, const Trial& trial) {
        if (!std::exchange(edited, false)) return;
        try {
            const Kernel kernel(drafts.text(), name);
            trial(kernel).evaluate();
            running = kernel;
            error.clear();
        } catch (const tx::Error& failure) {
            error = failure.what();
            if (error_line() == 0) error += "\nExpected " + signature;
        }
    }

    void show(Controls& ui, Canvas& canvas, Rect area) {
        canvas.fill(area, theme::panel);
        ImGui::PushFont(theme::code_font());
        const std::string warning = drafts.problem().empty() ? error : drafts.problem() + "\n" + error;
        if (!warning.empty()) {
            const float height = std::min(
                ImGui::CalcTextSize(warning.c_str(), nullptr, false, area.width - em()).y + em(), area.height / 2);
            Rect note = area;
            area = note.cut_top(area.height - height);
            canvas.fill(note, IM_COL32(62, 28, 34, 255));
            const ImVec4 clip{note.x, note.y, note.max().x, note.max().y};
            ImGui::GetWindowDrawList()->AddText(nullptr, 0, note.inset(em() / 2).min(), theme::red, warning.c_str(),
                                                nullptr, note.width - em(), &clip);
        }
        ImGui::SetCursorScreenPos(area.min());
        ImGui::BeginChild(name.c_str(), {area.width, area.height});
        std::string text = drafts.text();
        const int lines = 1 + static_cast<int>(std::count(text.begin(), text.end(), '\n'));
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        ImDrawList& draw = *ImGui::GetWindowDrawList();
        for (int line = 1, bad = error_line(); line <= lines; ++line) {
            const float y = corner.y + ImGui::GetStyle().FramePadding.y + static_cast<float>(line - 1) * em();
            if (line == bad)
                draw.AddRectFilled({corner.x, y}, {corner.x + area.width, y + em()}, theme::fade(theme::red, 70));
            draw.AddText({corner.x, y}, line == bad ? theme::red : theme::faint, format("%3d", line).c_str());
        }
        // The box is as tall as its text, so it is the pane that scrolls, and the numbers go with it.
        ImGui::SetCursorScreenPos({corner.x + 2 * em(), corner.y});
        ImGui::PushStyleColor(ImGuiCol_FrameBg, 0);
        ImGui::InputTextMultiline(format("##text%d", box).c_str(), &text,
                                  {-1, std::max(area.height, (lines + 2) * em())}, ImGuiInputTextFlags_AllowTabInput);
        // Dear ImGui takes back what was typed when Esc leaves the box. Here it stays.
        if (text != drafts.text() && !ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape))) {
            drafts.change(text);
            edited = true;
        }
        ImGui::PopStyleColor();
        const bool typing = ImGui::IsItemActive();
        ImGui::EndChild();
        ImGui::PopFont();
        ui.locate(name + "-editor");
        ui.report(name + "-focus", typing);
        ui.report(name + "-text", drafts.text());
        ui.report(name + "-problem", drafts.problem());
        ui.report(name + "-error", error);
        ui.report(name + "-error-line", error_line());
    }
};

class Playground : public Demo {
public:
    explicit Playground(tx::Context gpu) : gpu_(std::move(gpu)) {}

    void resume() override {
        map_text_.drafts.resume();
        reducer_text_.drafts.resume();
    }

    // The text stays as it is, so a reset never loses work.
    void reset() override { time_ = 0; }

    bool step() override {
        time_ += speed_ / 30;
        return true;
    }

    void refresh() override {
        const auto centres = (tx::arange<float>(gpu_, side_) + 0.5f) * (2.f / static_cast<float>(side_)) - 1.f;
        const auto apply = [&](const tx::GlslFunction<float>& map) {
            return map(centres, -tx::expand_dims(centres, 1), time_);
        };
        map_text_.compile(map_, apply);
        if (!map_) return;
        const auto values = apply(*map_).evaluate();
        const auto finite = tx::where(tx::isfinite(values), values, NAN);
        const auto lowest = tx::nanmin(finite), highest = tx::nanmax(finite);
        tx::evaluate(lowest, highest);
        picture_ = tx::to_texture((finite - lowest) / tx::maximum(highest - lowest, 1e-30f));
        range_ = tx::stack({lowest, highest}).to_vector();

        const auto by_column = [&](const tx::GlslReducer<float>& reducer) { return reducer(values, {.axis = 0}); };
        reducer_text_.compile(reducer_, by_column);
        if (!reducer_) return;
        result_ = (*reducer_)(values).item();
        const std::vector<float> columns = by_column(*reducer_).to_vector();
        columns_.points.clear();
        for (std::size_t i = 0; i < columns.size(); ++i)
            columns_.points.emplace_back((i + 0.5f) * 2 / side_ - 1, columns[i]);
    }

    void open(const std::string& path) override {
        std::string text(64 * 1024, '\0');
        std::FILE* file = std::fopen(path.c_str(), "rb");
        if (!file) throw tx::FileError("cannot read " + path + ": " + std::strerror(errno));
        const std::size_t size = std::fread(text.data(), 1, text.size(), file);
        std::fclose(file);
        if (size == 0 || text.find('\0') != size) throw tx::FileError(path + " is not a text file of less than 64 KiB");
        text.resize(size);
        std::erase(text, '\r');
        Editor& editor = text.find("combine") == std::string::npos ? map_text_ : reducer_text_;
        editor.drafts.add("dropped", text);
        editor.show_chosen();
        wants_refresh = true;
    }

    void controls(Controls& ui) override {
        for (auto [label, editor] : {std::pair{"Map", &map_text_}, {"Reducer", &reducer_text_}})
            if (ui.choice(label, editor->drafts.chosen, editor->drafts.names())) editor->show_chosen();
        wants_refresh |= ui.slider("Side", side_, 8, 1024);
        ui.slider("Speed", speed_, 0, 4);
        ui.figure("Time", time_, "%.2f");
        if (map_) ui.figure("Least value", range_.at(0)), ui.figure("Greatest value", range_.at(1));
        if (reducer_) ui.figure("All reduced", result_, "%.7g");
    }

    void view(Controls& ui, Canvas& canvas, Rect area) override {
        Rect left = area.cut_left(0.56f * area.width, em());
        map_text_.show(ui, canvas,
                       caption(left.cut_top(0.5f * left.height, em() / 2), "The map: runs once for every element"));
        reducer_text_.show(ui, canvas, caption(left, "The reducer: folds many elements into one"));
        wants_refresh |= map_text_.edited || (map_ && reducer_text_.edited);
        area = caption(area, "The map's values (grey is NaN or infinite)");
        const Rect picture = area.cut_top(std::min(area.width, 0.66f * area.height), em() / 2).square();
        canvas.image(picture, picture_, {.palette = Palette::heat, .smooth = side_ >= 128});
        chart(canvas, area, {columns_});
    }

private:
    tx::Context gpu_;
    Editor map_text_{"map", "float map(float x, float y, float t)", {"map", {"ripples", "julia", "disc"}}};
    Editor reducer_text_{"reducer", "a reducer from floats to a float", {"reducer", {"mean", "maximum", "range"}}};
    std::optional<tx::GlslFunction<float>> map_;
    std::optional<tx::GlslReducer<float>> reducer_;
    int side_ = 192;
    float speed_ = 1, time_ = 0, result_ = 0;
    std::vector<float> range_{NAN, NAN};
    tx::Texture picture_;
    Series columns_{"each column reduced, against x", theme::amber};
};

} // namespace

const DemoEntry playground{
    "playground", "Kernel playground", "Edit a GLSL map and reducer, and see the result as you type.",
    "The engine wraps your function in a fragment shader and draws it over the array. The reducer then folds the "
    "values, both by column and all together.\n\n"
    "Click in either box and type, or drop a .glsl file on the window. While there is an error, the last kernel that "
    "compiled keeps running. What you type is saved as \"mine\", for the next time too.",
    make_demo<Playground>};

} // namespace demo
