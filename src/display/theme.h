#pragma once

#include <imgui.h>
#include "core/resources.h"

namespace raykiln::display {

// Neutral greys, which do not tint the eye's judgement of the image, and one warm accent.
constexpr ImU32 panel_color = IM_COL32(36, 36, 36, 255), bar_color = IM_COL32(26, 26, 26, 255);
constexpr ImU32 field_color = IM_COL32(56, 56, 56, 255), label_color = IM_COL32(176, 176, 176, 255);
constexpr ImU32 accent_color = IM_COL32(240, 150, 62, 255), dim_accent_color = IM_COL32(134, 84, 38, 255);
constexpr ImU32 error_color = IM_COL32(255, 122, 110, 255), warning_color = IM_COL32(240, 200, 90, 255);

/// The height of text, before scaling.
constexpr float font_size = 16;

/// Replaces ImGui's fonts and style. The fonts' texture must be made anew afterwards.
void apply_theme(float scale, const Path& fonts = font_folder());

inline ImFont* bold_font() { return ImGui::GetIO().Fonts->Fonts[1]; }
inline ImFont* title_font() { return ImGui::GetIO().Fonts->Fonts[2]; }

}  // namespace raykiln::display
