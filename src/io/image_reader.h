#pragma once

#include <string_view>

#include "core/files.h"
#include "scene/image.h"

namespace raykiln {

/// Decodes PNG, JPEG, WebP, TGA, BMP and the like. `name` is for messages. EXR and HDR are clipped to 1, and
/// encoded as sRGB if `srgb`.
ByteImage decode_image(std::string_view bytes, std::string_view name, bool srgb = true);

/// Reads any image as floats. EXR and HDR are linear already; others are decoded from sRGB if `srgb`.
FloatImage read_float_image(const Path& path, bool srgb = true);

}  // namespace raykiln
