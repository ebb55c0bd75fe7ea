#include "display/window.h"

#include <GL/glew.h>
#include <GLFW/glfw3.h>

#include <atomic>
#include <cstdlib>

#include "compute/devices.h"
#include "core/text.h"
#include "interop/gl_context.h"
#include "platform/display_loss.h"

namespace raykiln::display {
namespace {

std::atomic<bool> is_woken = false;

const char* glfw_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description ? description : "GLFW gives no reason";
}

int context_api() {
  const char* choice = std::getenv("RAYKILN_GL");
  if (!choice || !*choice || lowercase(choice) == "glx") return GLFW_NATIVE_CONTEXT_API;
  if (lowercase(choice) == "egl") return GLFW_EGL_CONTEXT_API;
  throw Error("RAYKILN_GL={}: expected glx or egl", choice);
}

/// Both sizes are before the screen's scaling.
ivec2 fitted_to_screen(ivec2 size) {
  ivec2 screen(0);
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    float content_scale = 1;
    glfwGetMonitorContentScale(monitor, &content_scale, nullptr);
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &screen.x, &screen.y);
    if (content_scale > 0) screen = vec2(screen) / content_scale;
  }
  if (screen.x <= 0 || screen.y <= 0) return size;
  const double scale = std::min({1.0, double(screen.x) / size.x, double(screen.y) / size.y});
  return max(ivec2(round(dvec2(size) * scale)), ivec2(1));
}

/// Windows places a window with no regard to its size, so its bottom could lie off the screen.
void keep_frame_on_screen(GLFWwindow* window) {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  ivec2 corner(0), room(0), before(0), after(0), place(0), size(0);
  glfwGetWindowFrameSize(window, &before.x, &before.y, &after.x, &after.y);
  if (!monitor || before.y == 0) return;
  glfwGetMonitorWorkarea(monitor, &corner.x, &corner.y, &room.x, &room.y);
  glfwGetWindowPos(window, &place.x, &place.y);
  glfwGetWindowSize(window, &size.x, &size.y);
  const ivec2 first = corner + before, last = corner + room - after;
  const bool is_on_this_screen = all(greaterThanEqual(place, first)) && all(lessThan(place, last));
  if (!is_on_this_screen || all(lessThanEqual(place + size, last))) return;
  size = min(size, last - first);
  place = min(place, last - size);
  glfwSetWindowSize(window, size.x, size.y);
  glfwSetWindowPos(window, place.x, place.y);
}

}  // namespace

Window::Glfw::Glfw() {
#ifdef GLFW_PLATFORM
  // GLFW 3.4 would try Wayland first, which prints an error or finds another session's desktop.
  if (!std::getenv("WAYLAND_DISPLAY") && glfwPlatformSupported(GLFW_PLATFORM_X11))
    glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
  if (!glfwInit()) throw Error("cannot open a window ({}); `raykiln render` needs no display", glfw_error());
}

Window::Glfw::~Glfw() { glfwTerminate(); }

void Window::Destroy::operator()(GLFWwindow* window) const { glfwDestroyWindow(window); }

Window::Window(const WindowSettings& settings) {
  glfwWindowHint(GLFW_CONTEXT_CREATION_API, context_api());
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_VISIBLE, settings.visible);
  // It applies under X11 and Windows, whose units are pixels. Wayland scales a window by itself.
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
#ifdef GLFW_WAYLAND_APP_ID
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "raykiln");
#endif
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "raykiln");
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "raykiln");
  const ivec2 size = fitted_to_screen(settings.size);
  window_.reset(glfwCreateWindow(size.x, size.y, settings.title.c_str(), nullptr, nullptr));
  if (!window_)
    throw Error("cannot open a window with OpenGL 3.3 ({}); `raykiln render` needs none", glfw_error());
  keep_frame_on_screen(window_.get());
  glfwMakeContextCurrent(window_.get());
  glfwSwapInterval(settings.vsync);

  glewExperimental = GL_TRUE;
  // Under EGL, GLEW loads all of GL and then complains that GLX is missing.
  if (const GLenum status = glewInit(); status != GLEW_OK && status != GLEW_ERROR_NO_GLX_DISPLAY)
    throw Error("cannot load OpenGL: {}", reinterpret_cast<const char*>(glewGetErrorString(status)));
  glGetError();  // GLEW asks a question that core contexts refuse.
}

ivec2 Window::framebuffer_size() const {
  ivec2 size(0);
  glfwGetFramebufferSize(handle(), &size.x, &size.y);
  return size;
}

float Window::content_scale() const {
  float scale = 1;
  glfwGetWindowContentScale(handle(), &scale, nullptr);
  return scale;
}

bool Window::is_minimised() const {
  return glfwGetWindowAttrib(handle(), GLFW_ICONIFIED) || any(equal(framebuffer_size(), ivec2(0)));
}

bool Window::take_close_request() {
  const bool is_asked = glfwWindowShouldClose(handle());
  if (is_asked) platform::check_wayland_connection();
  glfwSetWindowShouldClose(handle(), GLFW_FALSE);
  return is_asked;
}

void Window::wake() {
  is_woken = true;
  glfwPostEmptyEvent();
}

bool Window::take_wake() { return is_woken.exchange(false); }
void Window::show() { glfwShowWindow(handle()); }
void Window::set_title(const std::string& title) { glfwSetWindowTitle(handle(), title.c_str()); }
void Window::swap_buffers() { glfwSwapBuffers(handle()); }
std::string Window::gl_renderer() const { return reinterpret_cast<const char*>(glGetString(GL_RENDERER)); }

compute::GraphicsContext Window::graphics_context() const { return interop::require_current_context(); }

std::unique_ptr<compute::Device> Window::open_device(const compute::DeviceInfo& info) const {
  return compute::open_device(info, graphics_context());
}

}  // namespace raykiln::display
