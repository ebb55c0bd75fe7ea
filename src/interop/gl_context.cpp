#include "interop/gl_context.h"

#include <algorithm>
#include <list>
#include <mutex>

#include "core/error.h"
#include "interop/gl_functions.h"
#include "platform/drivers.h"
#include "platform/libraries.h"

namespace raykiln::interop {
namespace {

using Api = compute::GraphicsContext::Api;

/// GLX, EGL or WGL, once the program has loaded it. It then stays loaded.
class WindowSystem {
 public:
  explicit WindowSystem(platform::GlEntryPoints names) : names_(std::move(names)) {}

  /// Looking for a library that is not loaded searches the disk, so it is done only if `may_search`.
  std::optional<compute::GraphicsContext> current(bool may_search) {
    const std::lock_guard lock(mutex_);
    if (!library_ && may_search) search();
    void* context = library_ ? get_context_() : nullptr;
    if (!context) return std::nullopt;
    if (!functions_) load_functions();
    return compute::GraphicsContext{api(), get_display_(), context};
  }

  Api api() const { return Api(names_.kind); }
  const GlFunctions& functions() const { return *functions_; }  // NOLINT(bugprone-unchecked-optional-access)

 private:
  using Getter = void* (*)();

  void search() {
    for (const char* name : names_.libraries) {
      void* library = platform::find_loaded_library(name);
      if (!library) continue;
      get_context_ = reinterpret_cast<Getter>(platform::find_symbol(library, names_.get_context));
      get_display_ = reinterpret_cast<Getter>(platform::find_symbol(library, names_.get_display));
      get_function_ =
          reinterpret_cast<decltype(get_function_)>(platform::find_symbol(library, names_.get_function));
      if (!get_context_ || !get_display_ || !get_function_) continue;
      library_ = library;
      return;
    }
  }

  /// WGL knows functions only while a context is current, and leaves those of OpenGL 1.1 to the library.
  void load_functions() {
    functions_.emplace([&](const char* name) {
      void* function = get_function_(name);
      return function ? function : platform::find_symbol(library_, name);
    });
  }

  platform::GlEntryPoints names_;
  void* library_ = nullptr;
  void* (*get_function_)(const char*) = nullptr;
  std::mutex mutex_;
  Getter get_context_ = nullptr, get_display_ = nullptr;
  std::optional<GlFunctions> functions_;
};

/// Never destroyed, since a program's static objects may hold textures.
std::list<WindowSystem>& window_systems() {
  static const auto known = platform::gl_entry_points();
  static auto& systems = *new std::list<WindowSystem>(known.begin(), known.end());
  return systems;
}

compute::GraphicsContext any_current_context() {
  if (const auto context = current_context()) return *context;
  throw Error("no OpenGL context is current on this thread");
}

}  // namespace

std::optional<compute::GraphicsContext> current_context() {
  for (const bool may_search : {false, true})
    for (WindowSystem& system : window_systems())
      if (const auto context = system.current(may_search)) return context;
  return std::nullopt;
}

const GlFunctions& gl() {
  return std::ranges::find(window_systems(), any_current_context().api, &WindowSystem::api)->functions();
}

compute::GraphicsContext require_current_context() {
  const auto* text = reinterpret_cast<const char*>(gl().GetString(GL_VERSION));
  // OpenGL ES begins with its name, and desktop OpenGL with its number.
  const std::string_view version = text ? text : "";
  if (version < "3.1" || version >= "A")
    throw Error("sharing needs desktop OpenGL 3.1 or later, but this context is \"{}\"", version);
  return any_current_context();
}

}  // namespace raykiln::interop
