#include "display/gui.h"

#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>

#include "display/theme.h"

namespace raykiln::display {

Gui::Gui(const Window& window) : window_(window), input_(window) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;  // It would be left in whatever folder the program ran in.
  ImGui::GetIO().ConfigInputTextCursorBlink = false;  // An idle window is not drawn.
  ImGui::GetIO().ConfigDragClickToInputText = true;
  ImGui_ImplGlfw_InitForOpenGL(window.handle(), false);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Gui::~Gui() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

void Gui::begin_frame(float zoom) {
  if (const float scale = zoom * window_.content_scale(); scale != scale_) {
    const bool has_texture = std::exchange(scale_, scale) > 0;
    if (has_texture) ImGui_ImplOpenGL3_DestroyFontsTexture();
    apply_theme(scale);
    if (has_texture) ImGui_ImplOpenGL3_CreateFontsTexture();
  }
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  // GLFW's units are not pixels on a scaled Wayland desktop. The interface is laid out in pixels, as its
  // fonts and the image are. The back end's sizes are reused, since under X11 each query is a round trip.
  ImGuiIO& io = ImGui::GetIO();
  const vec2 pixels_per_unit(io.DisplayFramebufferScale.x, io.DisplayFramebufferScale.y);
  const vec2 size = round(vec2(io.DisplaySize.x, io.DisplaySize.y) * pixels_per_unit);
  io.DisplaySize = {size.x, size.y};
  io.DisplayFramebufferScale = {1, 1};
  input_.feed_frame(pixels_per_unit);
  ImGui::NewFrame();
}

void Gui::end_frame() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void Gui::drop_frame() { ImGui::EndFrame(); }

void Gui::warm_up(float zoom) {
  begin_frame(zoom);
  ImGui::GetBackgroundDrawList()->AddText({0, 0}, IM_COL32_WHITE, "raykiln");
  end_frame();
}

}  // namespace raykiln::display
