#pragma once

#include "display/gl_objects.h"
#include "interop/gl_shared.h"

namespace raykiln::display {

using interop::KernelUse;
using interop::set_plain_sampling;
using interop::SharedBuffer;
using interop::SharedTexture;

/// Makes a user's kernel read its textures from GL.
inline compute::TextureFactory shared_texture_factory(compute::Device& device) {
  return [&device](const compute::TextureShape& shape, std::span<const float> values) {
    auto texture = std::make_unique<SharedTexture>(device, shape, KernelUse::read);
    texture->write(std::as_bytes(values));
    return texture;
  };
}

}  // namespace raykiln::display
