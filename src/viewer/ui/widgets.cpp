#include "viewer/ui/widgets.h"

#include <algorithm>

#include "core/stopwatch.h"

namespace raykiln::viewer::ui {
namespace {

constexpr ImGuiWindowFlags fixed_window = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                          ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoSavedSettings;

float width_of(std::string_view words) { return ImGui::CalcTextSize(words.begin(), words.end()).x; }

void draw_clipped(ImDrawList* list, ImVec2 place, float right, std::string_view words, ImU32 color) {
  const ImVec4 clip{place.x, place.y, right, place.y + ImGui::GetTextLineHeight()};
  list->AddText(nullptr, 0, place, color, words.begin(), words.end(), 0, &clip);
}

}  // namespace

void text(std::string_view words, ImU32 color) {
  ImGui::PushStyleColor(ImGuiCol_Text, color ? color : ImGui::GetColorU32(ImGuiCol_Text));
  if (words.empty()) words = "";
  ImGui::TextUnformatted(words.begin(), words.end());
  ImGui::PopStyleColor();
}

void wrapped_text(std::string_view words, ImU32 color) {
  ImGui::PushTextWrapPos(0);
  text(words, color);
  ImGui::PopTextWrapPos();
}

float text_ending_at(float right, std::string_view words, ImU32 color) {
  const float left = right - width_of(words);
  ImGui::SameLine(left);
  text(words, color);
  return left;
}

void heading(std::string_view words) {
  ImGui::Spacing();
  ImGui::PushFont(display::bold_font());
  text(words);
  ImGui::PopFont();
}

bool folding_heading(const char* label, bool starts_open) {
  const vec2 corner = from_im(ImGui::GetCursorScreenPos());
  const float side = ImGui::GetFrameHeight();
  bool& is_open = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID(label), starts_open);
  ImGui::PushID(label);
  ImGui::PushStyleColor(ImGuiCol_Button, IM_COL32(45, 45, 45, 255));
  if (ImGui::Button("##fold", {-FLT_MIN, side})) is_open = !is_open;
  ImGui::PopStyleColor();
  ImGui::PopID();
  draw_arrow(corner + side / 2, is_open);
  ImGui::GetWindowDrawList()->AddText(display::bold_font(), 0,
                                      im(corner + vec2(side, ImGui::GetStyle().FramePadding.y)),
                                      ImGui::GetColorU32(ImGuiCol_Text), label);
  return is_open;
}

void draw_arrow(vec2 centre, bool points_down) {
  const vec2 along = scaled(4) * (points_down ? vec2(0, 1) : vec2(1, 0)), across(-along.y, along.x);
  ImGui::GetWindowDrawList()->AddTriangleFilled(im(centre + along), im(centre - along / 2.f + across),
                                                im(centre - along / 2.f - across), display::label_color);
}

void tooltip(std::string_view words) {
  constexpr double delay_seconds = 0.45;
  static Stopwatch since_moving;
  if (words.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled)) return;
  if (from_im(ImGui::GetIO().MouseDelta) != vec2(0) || ImGui::IsAnyMouseDown()) since_moving.restart();
  if (since_moving.seconds() < delay_seconds) return;
  ImGui::PushStyleColor(ImGuiCol_PopupBg, display::bar_color);
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(scaled(320));
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
  ImGui::PopStyleColor();
}

bool list_row(std::string_view words, bool is_selected, ImGuiSelectableFlags flags, std::string_view note) {
  const ImVec2 place = ImGui::GetCursorScreenPos();
  const float wanted = width_of(words) + (note.empty() ? 0 : width_of(note) + scaled(24));
  // A menu is as wide as its contents.
  ImGui::Dummy({std::min(wanted, scaled(480)), 0});
  ImGui::SetCursorScreenPos(place);
  const float right = place.x + ImGui::GetContentRegionAvail().x;
  const bool is_pressed = ImGui::Selectable("##row", is_selected, flags);
  ImDrawList* list = ImGui::GetWindowDrawList();
  const float note_left = std::max(right - width_of(note), place.x + width_of(words) + scaled(12));
  draw_clipped(list, place, right, words, ImGui::GetColorU32(ImGuiCol_Text));
  if (!note.empty() && note_left < right)
    draw_clipped(list, {note_left, place.y}, right, note, ImGui::GetColorU32(ImGuiCol_TextDisabled));
  return is_pressed;
}

bool begin_combo(const char* id, std::string_view preview) {
  const vec2 corner = from_im(ImGui::GetCursorScreenPos());
  const vec2 arrow = corner + vec2(ImGui::CalcItemWidth() - scaled(12), ImGui::GetFrameHeight() / 2);
  ImDrawList* list = ImGui::GetWindowDrawList();
  const bool is_open =
      ImGui::BeginCombo(id, nullptr, ImGuiComboFlags_NoArrowButton | ImGuiComboFlags_HeightLarge);
  draw_clipped(list, im(corner + from_im(ImGui::GetStyle().FramePadding)), arrow.x - scaled(8), preview,
               ImGui::GetColorU32(ImGuiCol_Text));
  const float reach = scaled(4);
  list->AddTriangleFilled(im(arrow + vec2(-reach, -reach / 2)), im(arrow + vec2(reach, -reach / 2)),
                          im(arrow + vec2(0, reach * 0.75f)), display::label_color);
  return is_open;
}

bool text_field(const char* id, std::string& value, const char* hint, ImGuiInputTextFlags flags) {
  constexpr size_t max_bytes = 4096;
  std::string buffer = value;
  buffer.resize(max_bytes);
  const bool is_done = ImGui::InputTextWithHint(id, hint, buffer.data(), max_bytes, flags);
  value = buffer.substr(0, buffer.find('\0'));
  return is_done;
}

bool lit_button(const char* label, bool is_lit, ImVec2 size) {
  if (is_lit)
    for (const ImGuiCol part : {ImGuiCol_Button, ImGuiCol_ButtonHovered})
      ImGui::PushStyleColor(part, display::dim_accent_color);
  const bool is_pressed = ImGui::Button(label, size);
  ImGui::PopStyleColor(is_lit ? 2 : 0);
  return is_pressed;
}

std::optional<size_t> button_row(std::initializer_list<const char*> labels, std::optional<size_t> lit) {
  const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
  const float width = (ImGui::GetContentRegionAvail().x + gap) / float(labels.size()) - gap;
  std::optional<size_t> pressed;
  for (size_t i = 0; i < labels.size(); ++i) {
    if (i > 0) ImGui::SameLine(0, gap);
    if (lit_button(labels.begin()[i], lit == i, {width, 0})) pressed = i;
  }
  return pressed;
}

void property_label(std::string_view label, std::string_view help, bool is_given) {
  const vec2 corner = from_im(ImGui::GetCursorScreenPos());
  const float width = std::floor(0.38f * ImGui::GetContentRegionAvail().x);
  ImGui::Dummy({width, ImGui::GetFrameHeight()});
  tooltip(help);
  draw_clipped(ImGui::GetWindowDrawList(), im(corner + vec2(0, ImGui::GetStyle().FramePadding.y)),
               corner.x + width - scaled(3), label,
               is_given ? ImGui::GetColorU32(ImGuiCol_Text) : display::label_color);
  ImGui::SameLine(0, 0);
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
}

void property_text(std::string_view label, std::string_view value, std::string_view help) {
  property_label(label, help);
  ImGui::AlignTextToFramePadding();
  wrapped_text(value);
  tooltip(help);
}

bool begin_panel(const char* id, vec2 corner, vec2 size, ImU32 color, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(im(corner));
  ImGui::SetNextWindowSize(im(size));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::PushStyleColor(ImGuiCol_WindowBg, color);
  const bool is_shown = ImGui::Begin(id, nullptr,
                                     fixed_window | flags | ImGuiWindowFlags_NoBringToFrontOnFocus |
                                         ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleColor();
  ImGui::PopStyleVar();
  return is_shown;
}

bool begin_overlay(const char* id, vec2 place, vec2 pivot, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(im(place), ImGuiCond_Always, im(pivot));
  ImGui::SetNextWindowBgAlpha(0.94f);
  return ImGui::Begin(
      id, nullptr,
      fixed_window | flags | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing);
}

bool begin_dialog(const char* id, std::string_view title, float width) {
  const vec2 screen = from_im(ImGui::GetIO().DisplaySize);
  if (!ImGui::IsPopupOpen(id)) ImGui::OpenPopup(id);
  ImGui::SetNextWindowPos(im(screen / 2.f), ImGuiCond_Always, {0.5f, 0.5f});
  ImGui::SetNextWindowSize({std::min(scaled(width), screen.x), 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {scaled(16), scaled(12)});
  const bool is_open = ImGui::BeginPopupModal(id, nullptr, fixed_window);
  ImGui::PopStyleVar();
  if (is_open) {
    heading(title);
    ImGui::Spacing();
  }
  return is_open;
}

std::string label_of(std::string_view key) {
  std::string label(key);
  std::replace(label.begin(), label.end(), '_', ' ');
  if (!label.empty()) label[0] = char(std::toupper(static_cast<unsigned char>(label[0])));
  return label;
}

}  // namespace raykiln::viewer::ui
