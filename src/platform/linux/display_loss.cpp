#include "platform/display_loss.h"

#include <GLFW/glfw3.h>
#include <wayland-client-core.h>

// Declared here because their headers bring X11's macros, and a Window of their own.
extern "C" void* XSetIOErrorHandler(int (*handler)(void* display));
extern "C" wl_display* glfwGetWaylandDisplay();

namespace raykiln::platform {
namespace {

void (*loss_handler)() = nullptr;

}  // namespace

void set_display_loss_handler(void (*handler)()) {
  loss_handler = handler;
  XSetIOErrorHandler([](void*) {
    loss_handler();
    return 0;
  });
}

void check_wayland_connection() {
#ifdef GLFW_PLATFORM
  if (loss_handler && glfwGetPlatform() == GLFW_PLATFORM_WAYLAND &&
      wl_display_get_error(glfwGetWaylandDisplay()) != 0)
    loss_handler();
#endif
}

}  // namespace raykiln::platform
