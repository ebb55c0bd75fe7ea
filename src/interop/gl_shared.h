#pragma once

#include "interop/gl_storage.h"
#include "interop/shared.h"

namespace raykiln::interop {

/// Their GL context must be current.
///
///     { const auto frame = shared.acquire(); renderer.present(*frame); }
///     glBindTexture(GL_TEXTURE_2D, shared.for_drawing());
using SharedTexture = Shared<TextureStorage>;
using SharedBuffer = Shared<BufferStorage>;

}  // namespace raykiln::interop
