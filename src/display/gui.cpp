#include "display/gui.h"

#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include <cmath>

namespace raykiln::display {
namespace {

void load_font(float scale) {
  constexpr const char* inter = "/usr/share/fonts/opentype/inter/Inter-Regular.otf";
  ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
  // Latin, Greek, Cyrillic and punctuation, for the names of files and materials.
  static constexpr ImWchar ranges[] = {0x0020, 0x017F, 0x0370, 0x04FF, 0x2010, 0x2027, 0};
  ImFontConfig plain;
  plain.SizePixels = 13 * std::round(scale);
  if (std::error_code ignored; is_regular_file(Path(inter), ignored))
    fonts.AddFontFromFileTTF(inter, std::round(16 * scale), nullptr, ranges);
  else
    fonts.AddFontDefault(&plain);
}

/// Neutral greys, which do not tint the eye's judgement of the picture, and one warm accent.
void set_style(float scale) {
  ImGuiStyle& style = ImGui::GetStyle();
  ImGui::StyleColorsDark();
  style.WindowRounding = style.PopupRounding = 6;
  style.FrameRounding = style.GrabRounding = style.TabRounding = 3;
  style.WindowBorderSize = 0;
  style.FramePadding = {6, 3};
  style.ScaleAllSizes(scale);
  const auto paint = [&](ImVec4 color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = color;
  };
  paint({0.11f, 0.11f, 0.11f, 0.96f},
        {ImGuiCol_WindowBg, ImGuiCol_PopupBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgCollapsed});
  paint({0.20f, 0.20f, 0.20f, 1},
        {ImGuiCol_FrameBg, ImGuiCol_Header, ImGuiCol_Tab, ImGuiCol_TitleBgActive, ImGuiCol_ResizeGrip});
  paint({0.27f, 0.27f, 0.27f, 1},
        {ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_HeaderHovered, ImGuiCol_Separator});
  paint({0.36f, 0.36f, 0.36f, 1}, {ImGuiCol_ButtonHovered, ImGuiCol_FrameBgActive, ImGuiCol_HeaderActive,
                                   ImGuiCol_TabHovered, ImGuiCol_TabActive, ImGuiCol_ResizeGripHovered});
  paint({0.78f, 0.42f, 0.14f, 1},
        {ImGuiCol_SliderGrab, ImGuiCol_ButtonActive, ImGuiCol_PlotHistogram, ImGuiCol_ResizeGripActive});
  paint({0.96f, 0.58f, 0.24f, 1}, {ImGuiCol_SliderGrabActive, ImGuiCol_CheckMark, ImGuiCol_NavHighlight});
}

}  // namespace

Gui::Gui(const Window& window) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;  // It would be left in whatever folder the program ran in.
  load_font(window.content_scale());
  set_style(window.content_scale());
  ImGui_ImplGlfw_InitForOpenGL(window.handle(), true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Gui::~Gui() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

void Gui::begin_frame() {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
}

void Gui::end_frame() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace raykiln::display
