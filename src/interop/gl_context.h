#pragma once

#include <optional>

#include "compute/sharing.h"

namespace raykiln::interop {

/// The GLX, EGL or WGL context of this thread. No library is loaded for the answer.
std::optional<compute::GraphicsContext> current_context();

/// Throws unless there is one, of desktop OpenGL 3.1 or later.
compute::GraphicsContext require_current_context();

}  // namespace raykiln::interop
