#pragma once

#include <imgui.h>

#include <optional>
#include <string>
#include <string_view>

#include "core/vectors.h"
#include "display/theme.h"

// ImGui reads `%` in a text and `##` in a label. These take any string as it is, so names from scenes are
// safe.
namespace raykiln::viewer::ui {

inline ImVec2 im(vec2 v) { return {v.x, v.y}; }
inline vec2 from_im(ImVec2 v) { return {v.x, v.y}; }
/// A length at the interface's scale.
inline float scaled(float length) { return length * ImGui::GetFontSize() / display::font_size; }

void text(std::string_view words, ImU32 color = 0);
void wrapped_text(std::string_view words, ImU32 color = 0);
/// At the right end of the line. Returns where it starts.
float text_ending_at(float right, std::string_view words, ImU32 color = 0);
void heading(std::string_view words);
/// A heading that folds what follows it. Returns whether that is open.
bool folding_heading(const char* label, bool starts_open);
void draw_arrow(vec2 centre, bool points_down);
/// For the last item, once the mouse has rested on it.
void tooltip(std::string_view words);

/// A row of a list or menu. Push an ID for each.
bool list_row(std::string_view words, bool is_selected, ImGuiSelectableFlags flags = 0,
              std::string_view note = {});
bool begin_combo(const char* id, std::string_view preview);
bool text_field(const char* id, std::string& value, const char* hint = "", ImGuiInputTextFlags flags = 0);
bool lit_button(const char* label, bool is_lit, ImVec2 size = {});
/// Buttons of equal width across the line. Returns the one that was pressed.
std::optional<size_t> button_row(std::initializer_list<const char*> labels, std::optional<size_t> lit = {});

/// Starts a line of a panel with its label, and leaves the cursor and the width ready for the widget.
void property_label(std::string_view label, std::string_view help = {}, bool is_given = false);
void property_text(std::string_view label, std::string_view value, std::string_view help = {});

/// A window with no frame, that stays where it is put. Always call ImGui::End.
bool begin_panel(const char* id, vec2 corner, vec2 size, ImU32 color, ImGuiWindowFlags flags = 0);
/// The same, as large as its contents. `pivot` says which of its points is at `place`.
bool begin_overlay(const char* id, vec2 place, vec2 pivot, ImGuiWindowFlags flags = 0);
/// In the middle of the window, for as long as it is called. Call ImGui::EndPopup if it returns true.
bool begin_dialog(const char* id, std::string_view title, float width);

/// "Base color" for "base_color".
std::string label_of(std::string_view key);

}  // namespace raykiln::viewer::ui
