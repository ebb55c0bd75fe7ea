#pragma once

namespace raykiln::platform {

/// Sets what happens when the connection to the X server or the Wayland compositor breaks. The handler may be
/// called on any thread, and must end the process. Xlib's own handler calls `exit`, which destroys the
/// drivers' globals under their running threads.
void set_display_loss_handler(void (*handler)());

/// Calls that handler if the compositor is gone. GLFW reports that only as a request to close the window.
void check_wayland_connection();

}  // namespace raykiln::platform
