// The colours and fonts of the demos.
#pragma once

#include <imgui.h>

namespace demo::theme {

inline constexpr ImU32 background = IM_COL32(16, 18, 24, 255);
inline constexpr ImU32 panel = IM_COL32(26, 29, 38, 255);
inline constexpr ImU32 line = IM_COL32(52, 58, 74, 255);
inline constexpr ImU32 text = IM_COL32(228, 231, 238, 255);
inline constexpr ImU32 faint = IM_COL32(150, 158, 176, 255);
inline constexpr ImU32 blue = IM_COL32(96, 176, 255, 255);
inline constexpr ImU32 amber = IM_COL32(255, 186, 84, 255);
inline constexpr ImU32 green = IM_COL32(116, 220, 156, 255);
inline constexpr ImU32 red = IM_COL32(255, 118, 118, 255);

/// A colour with another opacity, from 0 to 255.
constexpr ImU32 fade(ImU32 colour, ImU32 alpha) { return (colour & ~IM_COL32_A_MASK) | alpha << IM_COL32_A_SHIFT; }

/// Sets Dear ImGui's style and fonts for a display. Sizes are multiplied by `scale`, and one unit of size has
/// `density` pixels. Call it between frames.
void apply(float scale, float density);

ImFont* title_font();
ImFont* code_font();

} // namespace demo::theme
