// Drawing in a demo's view: the engine's textures, raw GL, captions and code.
#pragma once

#include "app/rect.hpp"
#include "support/gl.hpp"

#include <texelate/array/texture.hpp>

#include <deque>
#include <functional>
#include <map>

namespace demo {

/// How a value from 0 to 1 becomes a colour; `own` shows a texture's red, green and blue.
enum class Palette { own, heat, sea, signed_ };

struct Look {
    Palette palette = Palette::own;
    /// Blends neighbouring texels.
    bool smooth = false;
    /// The number of contour lines.
    int contours = 0;
};

/// Records drawing during a frame, to be done when Dear ImGui renders.
class Canvas {
public:
    Canvas();
    ~Canvas();
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;

    /// Shows a texture straight from the GPU, and keeps it until it has been drawn.
    void image(const Rect& area, const tx::Texture& texture, const Look& look = {});
    /// Calls `draw` with the viewport and the scissor box set to the area.
    void raw(const Rect& area, std::function<void()> draw);
    /// Fills an area by clearing it, which costs a software renderer far less than blending.
    void fill(const Rect& area, ImU32 colour);
    /// Forgets what the frame recorded.
    void finish_frame() { calls_.clear(); }

private:
    std::deque<std::function<void()>> calls_;
    std::map<std::pair<Palette, int>, Program> painters_;
    GLuint smooth_sampler_ = 0;
};

/// The size of text, which is the unit of every layout.
inline float em() { return ImGui::GetFontSize(); }

/// Writes a line at the top of an area, and returns the rest.
Rect caption(Rect area, const std::string& text);

/// Shows source code that can be scrolled.
void code_pane(Canvas& canvas, const char* id, const Rect& area, const std::string& text);

} // namespace demo
