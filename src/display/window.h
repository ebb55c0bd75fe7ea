#pragma once

#include <memory>
#include <string>

#include "compute/device.h"

struct GLFWwindow;

namespace raykiln::display {

struct WindowSettings {
  std::string title = "raykiln";
  ivec2 size{1280, 720};  ///< Multiplied by the screen's scale, and reduced to fit it.
  bool visible = true;
  bool vsync = true;
};

/// The program's one window, whose OpenGL 3.3 core context is current on the thread that made it. The
/// context comes from GLX or WGL or, on Linux with RAYKILN_GL=egl, from EGL. With no display, the Error says
/// so.
class Window {
 public:
  explicit Window(const WindowSettings& settings);

  GLFWwindow* handle() const { return window_.get(); }

  /// In pixels.
  ivec2 framebuffer_size() const;
  float content_scale() const;
  bool is_minimised() const;
  /// Whether the user has asked to close it since the last call.
  bool take_close_request();
  /// Ends a wait for events. Any thread may call it.
  static void wake();
  /// Whether `wake` was called since the last time. Polling for events swallows the one that it posts.
  static bool take_wake();
  void show();
  void set_title(const std::string& title);
  void swap_buffers();

  /// Such as "NVIDIA H200/PCIe/SSE2".
  std::string gl_renderer() const;
  compute::GraphicsContext graphics_context() const;
  /// A device that shares this window's textures and buffers if it can. It must go before the window does.
  std::unique_ptr<compute::Device> open_device(const compute::DeviceInfo& info) const;

 private:
  struct Glfw {
    Glfw();
    Glfw(const Glfw&) = delete;
    Glfw& operator=(const Glfw&) = delete;
    ~Glfw();
  };
  struct Destroy {
    void operator()(GLFWwindow* window) const;
  };

  Glfw glfw_;
  std::unique_ptr<GLFWwindow, Destroy> window_;
};

}  // namespace raykiln::display
