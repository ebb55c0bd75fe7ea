#include "interop/gl_context.h"

#include <dlfcn.h>

#include <mutex>

#include "core/error.h"
#include "interop/gl_functions.h"

namespace raykiln::interop {
namespace {

using Api = compute::GraphicsContext::Api;

/// GLX or EGL, once the program has loaded it. It then stays loaded.
class WindowSystem {
 public:
  WindowSystem(Api api, std::string prefix, const char* loader, std::vector<const char*> libraries)
      : api_(api), prefix_(std::move(prefix)), loader_(loader), libraries_(std::move(libraries)) {}

  /// Looking for a library that is not loaded searches the disk, so it is done only if `may_search`.
  std::optional<compute::GraphicsContext> current(bool may_search) {
    const std::lock_guard lock(mutex_);
    if (!functions_ && may_search) search();
    void* context = functions_ ? get_context_() : nullptr;
    if (!context) return std::nullopt;
    return compute::GraphicsContext{api_, get_display_(), context};
  }

  const GlFunctions& functions() const { return *functions_; }  // NOLINT(bugprone-unchecked-optional-access)

 private:
  using Getter = void* (*)();

  void search() {
    for (const char* name : libraries_) {
      void* library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
      if (!library) continue;
      get_context_ = reinterpret_cast<Getter>(dlsym(library, (prefix_ + "GetCurrentContext").c_str()));
      get_display_ = reinterpret_cast<Getter>(dlsym(library, (prefix_ + "GetCurrentDisplay").c_str()));
      const auto loader = reinterpret_cast<GlFunctions::Loader>(dlsym(library, loader_));
      if (!get_context_ || !get_display_ || !loader) continue;
      functions_.emplace(loader);
      return;
    }
  }

  Api api_;
  std::string prefix_;
  const char* loader_;
  std::vector<const char*> libraries_;
  std::mutex mutex_;
  Getter get_context_ = nullptr, get_display_ = nullptr;
  std::optional<GlFunctions> functions_;
};

/// Never destroyed, since a program's static objects may hold textures.
WindowSystem& window_system(Api api) {
  static auto& glx =
      *new WindowSystem(Api::opengl_glx, "glX", "glXGetProcAddressARB", {"libGLX.so.0", "libGL.so.1"});
  static auto& egl = *new WindowSystem(Api::opengl_egl, "egl", "eglGetProcAddress", {"libEGL.so.1"});
  return api == Api::opengl_glx ? glx : egl;
}

compute::GraphicsContext any_current_context() {
  if (const auto context = current_context()) return *context;
  throw Error("no OpenGL context, of GLX or EGL, is current on this thread");
}

}  // namespace

std::optional<compute::GraphicsContext> current_context() {
  for (const bool may_search : {false, true})
    for (const Api api : {Api::opengl_glx, Api::opengl_egl})
      if (const auto context = window_system(api).current(may_search)) return context;
  return std::nullopt;
}

const GlFunctions& gl() { return window_system(any_current_context().api).functions(); }

compute::GraphicsContext require_current_context() {
  const auto* text = reinterpret_cast<const char*>(gl().GetString(GL_VERSION));
  // OpenGL ES begins with its name, and desktop OpenGL with its number.
  const std::string_view version = text ? text : "";
  if (version < "3.1" || version >= "A")
    throw Error("sharing needs desktop OpenGL 3.1 or later, but this context is \"{}\"", version);
  return any_current_context();
}

}  // namespace raykiln::interop
