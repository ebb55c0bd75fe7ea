#include "display/theme.h"

#include <algorithm>
#include <cmath>

#include "core/files.h"

namespace raykiln::display {
namespace {

void add_font(const Path& file, float size, bool is_for_names) {
  // Latin, Greek, Cyrillic and punctuation, for the names of files and materials.
  static constexpr ImWchar ranges[] = {0x0020, 0x017F, 0x0370, 0x04FF, 0x2010, 0x2027, 0};
  ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
  ImFontConfig plain;
  plain.SizePixels = std::round(size);
  plain.GlyphMaxAdvanceX = std::round(0.45f * size);  // The layout is made for Inter's widths.
  if (std::error_code ignored; !is_regular_file(file, ignored)) return void(fonts.AddFontDefault(&plain));
  const std::string bytes = read_file(file);
  // The atlas frees it.
  auto* copy = static_cast<char*>(IM_ALLOC(bytes.size()));
  std::ranges::copy(bytes, copy);
  fonts.AddFontFromMemoryTTF(copy, int(bytes.size()), plain.SizePixels, nullptr,
                             is_for_names ? ranges : nullptr);
}

void set_colors(ImGuiStyle& style) {
  const auto paint = [&](ImU32 color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
  };
  const auto grey = [](int level) { return IM_COL32(level, level, level, 255); };
  paint(grey(232), {ImGuiCol_Text});
  paint(grey(135), {ImGuiCol_TextDisabled});
  paint(0, {ImGuiCol_ScrollbarBg, ImGuiCol_ResizeGrip, ImGuiCol_Tab});
  paint(bar_color, {ImGuiCol_MenuBarBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
  paint(panel_color, {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
  paint(field_color, {ImGuiCol_FrameBg, ImGuiCol_Separator, ImGuiCol_Border});
  paint(grey(68), {ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_HeaderHovered, ImGuiCol_TabActive,
                   ImGuiCol_TabUnfocusedActive});
  paint(grey(84),
        {ImGuiCol_ButtonHovered, ImGuiCol_FrameBgActive, ImGuiCol_HeaderActive, ImGuiCol_TabHovered});
  paint(dim_accent_color,
        {ImGuiCol_Header, ImGuiCol_ButtonActive, ImGuiCol_PlotHistogram, ImGuiCol_TextSelectedBg});
  paint(accent_color, {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_CheckMark,
                       ImGuiCol_NavHighlight, ImGuiCol_PlotLines});
  paint(IM_COL32(0, 0, 0, 110), {ImGuiCol_ModalWindowDimBg});
}

}  // namespace

void apply_theme(float scale, const Path& fonts) {
  ImGui::GetIO().Fonts->Clear();
  add_font(fonts / "Inter-Regular.otf", font_size * scale, true);
  add_font(fonts / "Inter-SemiBold.otf", font_size * scale, true);
  add_font(fonts / "Inter-SemiBold.otf", 2.25f * font_size * scale, false);

  // ImGui's own font, which stands in for Inter, has its ellipsis where Windows-1252 does.
  ImGui::GetIO().Fonts->Build();
  for (ImFont* font : ImGui::GetIO().Fonts->Fonts)
    if (!font->FindGlyphNoFallback(0x2026)) font->AddRemapChar(0x2026, 0x85);

  ImGuiStyle& style = ImGui::GetStyle();
  style = {};
  style.WindowRounding = style.PopupRounding = 6;
  style.FrameRounding = style.GrabRounding = style.TabRounding = style.ChildRounding = 4;
  style.WindowPadding = {10, 8};
  style.WindowMinSize = {8, 8};
  style.WindowBorderSize = 0;
  style.FramePadding = {7, 3};
  style.ItemInnerSpacing = {3, 3};
  style.ScrollbarSize = 11;
  style.DisplaySafeAreaPadding = {0, 0};
  style.ScaleAllSizes(scale);
  set_colors(style);
}

}  // namespace raykiln::display
