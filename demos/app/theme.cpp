#include "app/theme.hpp"

#include <cmath>
#include <cstdio>
#include <initializer_list>

namespace demo::theme {
namespace {

// The first font that the system has, or else the one inside Dear ImGui.
void add_font(std::initializer_list<const char*> paths, float size) {
    ImFontConfig config;
    config.SizePixels = std::round(size);
    for (const char* path : paths) {
        if (std::FILE* file = std::fopen(path, "rb")) {
            std::fclose(file);
            ImGui::GetIO().Fonts->AddFontFromFileTTF(path, config.SizePixels);
            return;
        }
    }
    ImGui::GetIO().Fonts->AddFontDefault(&config);
}

} // namespace

void apply(float scale, float density) {
    ImGuiIO& io = ImGui::GetIO();
    io.Fonts->Clear();
    io.FontGlobalScale = 1 / density;
    for (float size : {16.f, 24.f})
        add_font({"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", "/usr/share/fonts/TTF/DejaVuSans.ttf",
                  "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf", "/System/Library/Fonts/Supplemental/Arial.ttf",
                  "C:/Windows/Fonts/segoeui.ttf"},
                 size * scale * density);
    add_font({"/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf", "/usr/share/fonts/TTF/DejaVuSansMono.ttf",
              "/usr/share/fonts/dejavu-sans-mono-fonts/DejaVuSansMono.ttf", "/System/Library/Fonts/Monaco.ttf",
              "C:/Windows/Fonts/consola.ttf"},
             15 * scale * density);

    ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
    style.WindowPadding = {16, 14};
    style.FramePadding = {6, 4};
    style.ItemSpacing = {5, 6};
    style.WindowBorderSize = 0;
    style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
    style.ScrollbarSize = 11;
    style.ScaleAllSizes(scale);
    const auto paint = [&](ImU32 colour, std::initializer_list<ImGuiCol> parts) {
        for (ImGuiCol part : parts) style.Colors[part] = ImColor(colour);
    };
    paint(text, {ImGuiCol_Text});
    paint(faint, {ImGuiCol_TextDisabled});
    paint(panel, {ImGuiCol_PopupBg});
    paint(line,
          {ImGuiCol_Button, ImGuiCol_Separator, ImGuiCol_Border, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive});
    paint(IM_COL32(40, 45, 58, 255), {ImGuiCol_FrameBg});
    paint(IM_COL32(54, 104, 164, 255), {ImGuiCol_SliderGrab, ImGuiCol_ButtonHovered, ImGuiCol_Header});
    paint(0, {ImGuiCol_ScrollbarBg});
}

ImFont* title_font() { return ImGui::GetIO().Fonts->Fonts[1]; }
ImFont* code_font() { return ImGui::GetIO().Fonts->Fonts[2]; }

} // namespace demo::theme
