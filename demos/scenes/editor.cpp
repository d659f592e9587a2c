#include "scenes/editor.hpp"

#include "app/theme.hpp"
#include "support/files.hpp"

#include <imgui_stdlib.h>
#include <texelate/core/error.hpp>

#include <cstdlib>

namespace demo {

bool Editor::attempt(const std::function<void()>& work) {
    try {
        work();
        return true;
    } catch (const tx::Error& failure) {
        error += error.empty() ? "" : "\n";
        error += failure.what();
        if (error_line() == 0 && !dynamic_cast<const tx::LimitError*>(&failure)) error += "\nExpected " + signature;
        return false;
    }
}

// The engine's messages name the place as NAME:LINE.
int Editor::error_line() const {
    const std::size_t at = error.find(name + ":");
    return at == std::string::npos ? 0 : std::atoi(error.c_str() + at + name.size() + 1);
}

void Editor::show(Controls& ui, Canvas& canvas, Rect area) {
    canvas.fill(area, theme::panel);
    ImGui::PushFont(theme::code_font());
    const std::string warning = drafts.problem().empty() ? error : drafts.problem() + "\n" + error;
    if (!warning.empty()) {
        const float height =
            std::min(ImGui::CalcTextSize(warning.c_str(), nullptr, false, area.width - em()).y + em(), area.height / 2);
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
    ImGui::InputTextMultiline(format("##text%d", box).c_str(), &text, {-1, std::max(area.height, (lines + 2) * em())},
                              ImGuiInputTextFlags_AllowTabInput);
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

} // namespace demo
