#include "display/window.h"

#include <GLFW/glfw3.h>
#include <gmock/gmock.h>
#include <imgui.h>

#include "display/gui.h"
#include "display/shader_program.h"
#include "support/error_text.h"
#include "support/system.h"

namespace {

int pixels_per_window_unit = 1;

}  // namespace

/// Takes the place of GLFW's own in this program, to give the window's units as a scaled Wayland desktop
/// does.
void glfwGetWindowSize(GLFWwindow* window, int* width, int* height) {
  glfwGetFramebufferSize(window, width, height);
  *width /= pixels_per_window_unit;
  *height /= pixels_per_window_unit;
}

namespace raykiln::display {
namespace {

using testing::AllOf, testing::HasSubstr;

u8vec4 screen_pixel(int x, int y) {
  u8vec4 color;
  glReadPixels(x, y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &color);
  return color;
}

const ShaderText covering_vertices{
    "cover", "void main() { gl_Position = vec4(gl_VertexID / 2 * 4 - 1, gl_VertexID % 2 * 4 - 1, 0, 1); }"};

TEST(Window, ShowsAShaderUnderTheGui) {
  ensure_display();
  const Window window({.size = {120, 80}});
  EXPECT_EQ(window.framebuffer_size(), ivec2(120, 80));
  const ShaderProgram program({covering_vertices},
                              {shader_resource("kernels/shared/tonemap.h"),
                               {"fill", "uniform vec4 tint; out vec4 color; void main() { color = tint; }"}});
  program.set("tint", vec4(1, 0.2f, 0, 1));
  program.draw_triangle();
  Gui gui(window);
  gui.begin_frame();
  ImGui::GetForegroundDrawList()->AddRectFilled({0, 0}, {20, 80}, IM_COL32(0, 255, 0, 255));
  gui.end_frame();
  EXPECT_EQ(screen_pixel(100, 40), u8vec4(255, 51, 0, 255));
  EXPECT_EQ(screen_pixel(10, 40), u8vec4(0, 255, 0, 255));
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

TEST(Window, LaysOutTheGuiAndTheMouseInPixelsOnAScaledDesktop) {
  ensure_display();
  const Window window({.size = {120, 80}, .visible = false});
  Gui gui(window);
  const GLFWcursorposfun move_mouse = glfwSetCursorPosCallback(window.handle(), nullptr);
  pixels_per_window_unit = 2;
  move_mouse(window.handle(), 10, 30);
  gui.begin_frame();
  pixels_per_window_unit = 1;
  const ImGuiIO& io = ImGui::GetIO();
  EXPECT_EQ(vec2(io.DisplaySize.x, io.DisplaySize.y), vec2(120, 80));
  EXPECT_EQ(io.DisplayFramebufferScale.x, 1);
  EXPECT_EQ(vec2(io.MousePos.x, io.MousePos.y), vec2(20, 60));
  gui.drop_frame();
}

TEST(Window, DoesNotWaitIfItWasWokenBefore) {
  ensure_display();
  const Window window({.size = {64, 64}, .visible = false});
  Gui gui(window);
  Window::wake();
  gui.input().wait(30);
  EXPECT_FALSE(Window::take_wake());
}

TEST(Window, ABadShaderIsNamed) {
  ensure_display();
  const Window window({.size = {64, 64}, .visible = false});
  EXPECT_THAT(error_text([] {
                ShaderProgram({covering_vertices}, {{"bad.frag", "void main() { missing = 1; }"}});
              }),
              AllOf(HasSubstr("bad.frag"), HasSubstr("missing")));
}

TEST(Window, WithoutADisplayTheErrorPointsToRender) {
  if (on_windows) GTEST_SKIP() << "there is always a desktop";
  const ScopedVariable display("DISPLAY", "");
  const std::string message = error_text([] { Window({}); });
  EXPECT_THAT(message, AllOf(HasSubstr("DISPLAY"), HasSubstr("raykiln render")));
}

}  // namespace
}  // namespace raykiln::display
