#pragma once

#ifdef _WIN32
#include <GL/glew.h>
#else
#define GL_GLEXT_PROTOTYPES
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#endif
#include <GLFW/glfw3.h>

#include "support/system.h"

namespace host {

/// A context that a host makes for itself, with no loader unless Windows needs one. It starts out current.
class GlContext {
 public:
  virtual ~GlContext() = default;
  virtual void set_current(bool is_current) = 0;
};

class GlfwWindow final : public GlContext {
 public:
  GlfwWindow() {
    raykiln::ensure_display();
#ifdef GLFW_PLATFORM
    glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
    glfwInit();
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    window_ = glfwCreateWindow(16, 16, "", nullptr, nullptr);
    if (!window_) throw std::runtime_error("cannot open a window");
    set_current(true);
#ifdef _WIN32
    glewInit();
#endif
  }
  ~GlfwWindow() override { glfwTerminate(); }

  void set_current(bool is_current) override { glfwMakeContextCurrent(is_current ? window_ : nullptr); }

 private:
  GLFWwindow* window_ = nullptr;
};

#ifndef _WIN32
/// On the first of EGL's devices that works, with no window or display.
class HeadlessEgl final : public GlContext {
 public:
  HeadlessEgl() {
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"))(16, devices, &count);
    for (int i = 0; i < count && !context_; ++i) {
      display_ = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr);
      if (eglInitialize(display_, nullptr, nullptr) && eglBindAPI(EGL_OPENGL_API))
        context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, nullptr);
    }
    if (!context_) throw std::runtime_error("cannot make an EGL context");
    set_current(true);
  }
  ~HeadlessEgl() override {
    set_current(false);
    eglDestroyContext(display_, context_);
  }

  void set_current(bool is_current) override {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, is_current ? context_ : EGL_NO_CONTEXT);
  }

 private:
  EGLDisplay display_ = EGL_NO_DISPLAY;
  EGLContext context_ = EGL_NO_CONTEXT;
};
#endif

inline std::unique_ptr<GlContext> make_context([[maybe_unused]] const std::string& interface_name) {
#ifndef _WIN32
  if (interface_name == "egl") return std::make_unique<HeadlessEgl>();
#endif
  return std::make_unique<GlfwWindow>();
}

}  // namespace host
