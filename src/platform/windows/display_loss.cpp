#include "platform/display_loss.h"

namespace raykiln::platform {

// A desktop of Windows' outlives its programs.
void set_display_loss_handler(void (*)()) {}
void check_wayland_connection() {}

}  // namespace raykiln::platform
