#include "app/canvas.hpp"

#include "app/theme.hpp"
#include "support/files.hpp"

namespace demo {

Canvas::Canvas() {
    glGenSamplers(1, &smooth_sampler_);
    glSamplerParameteri(smooth_sampler_, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    for (GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
        glSamplerParameteri(smooth_sampler_, axis, GL_CLAMP_TO_EDGE);
}

Canvas::~Canvas() { glDeleteSamplers(1, &smooth_sampler_); }

void Canvas::image(const Rect& area, const tx::Texture& texture, const Look& look) {
    if (texture.id() == 0) return;
    const std::pair key{look.palette, look.contours};
    if (!painters_.contains(key)) {
        std::string text = source("shaders/paint.glsl");
        text.insert(text.find('\n') + 1,
                    format("#define PALETTE %d\n#define CONTOURS %d\n", static_cast<int>(look.palette), look.contours));
        painters_.try_emplace(key, text);
    }
    raw(area, [painter = &painters_.at(key), texture, sampler = look.smooth ? smooth_sampler_ : 0] {
        GLfloat viewport[4];
        glGetFloatv(GL_VIEWPORT, viewport);
        glUniform4fv(painter->uniform("viewport"), 1, viewport);
        glBindTexture(GL_TEXTURE_2D, texture.id());
        glBindSampler(0, sampler);
        glDisable(GL_BLEND);
        painter->draw(GL_TRIANGLES, 3);
        glBindSampler(0, 0);
    });
}

void Canvas::raw(const Rect& area, std::function<void()> draw) {
    if (!(area.width > 0 && area.height > 0)) return; // A small window can leave no room.
    calls_.emplace_back([area, draw = std::move(draw)] {
        const ImGuiIO& io = ImGui::GetIO();
        const auto pixels = [&](float length) {
            return static_cast<int>(std::lround(length * io.DisplayFramebufferScale.x));
        };
        const int x = pixels(area.x), y = pixels(io.DisplaySize.y - area.y - area.height);
        glViewport(x, y, pixels(area.width), pixels(area.height));
        glScissor(x, y, pixels(area.width), pixels(area.height));
        draw();
    });
    const auto call = [](const ImDrawList*, const ImDrawCmd* command) {
        (*static_cast<std::function<void()>*>(command->UserCallbackData))();
    };
    ImGui::GetWindowDrawList()->AddCallback(call, &calls_.back());
    ImGui::GetWindowDrawList()->AddCallback(ImDrawCallback_ResetRenderState, nullptr);
}

void Canvas::fill(const Rect& area, ImU32 colour) {
    raw(area, [rgba = ImColor(colour).Value] {
        glClearColor(rgba.x, rgba.y, rgba.z, 1);
        glClear(GL_COLOR_BUFFER_BIT);
    });
}

Rect caption(Rect area, const std::string& text) {
    const Rect line = area.cut_top(1.45f * em());
    const ImVec4 clip{line.x, line.y, line.max().x, line.max().y};
    ImGui::GetWindowDrawList()->AddText(nullptr, 0, line.min(), theme::faint, text.c_str(), nullptr, 0, &clip);
    return area;
}

void code_pane(Canvas& canvas, const char* id, const Rect& area, const std::string& text) {
    canvas.fill(area, theme::panel);
    const Rect inner = area.inset(0.5f * em());
    ImGui::SetCursorScreenPos(inner.min());
    ImGui::BeginChild(id, {inner.width, inner.height}, false, ImGuiWindowFlags_HorizontalScrollbar);
    ImGui::PushFont(theme::code_font());
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 1});
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        // A comment starts with // in GLSL, and with "# " in assembly.
        const char* comment = line.data() + std::min({line.find("//"), line.find("# "), line.size()});
        ImGui::TextUnformatted(line.data(), comment);
        ImGui::SameLine();
        ImGui::TextColored(ImColor(theme::fade(theme::green, 190)), "%.*s",
                           static_cast<int>(line.data() + line.size() - comment), comment);
    }
    ImGui::PopStyleVar();
    ImGui::PopFont();
    ImGui::EndChild();
}

} // namespace demo
