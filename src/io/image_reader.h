#pragma once

#include <string_view>

#include "core/files.h"
#include "io/image/picture.h"

namespace raykiln {

/// Decodes a file of any supported format, at its own depth. `name` is for messages.
Picture decode_picture(std::string_view bytes, std::string_view name, PictureUse use);

/// The same, as 8-bit sRGB.
ByteImage decode_image(std::string_view bytes, std::string_view name);

/// Reads any image as floats, and logs its warnings. If `srgb`, it holds colours: integers are decoded from
/// sRGB, and an EXR's chromaticities apply.
FloatImage read_float_image(const Path& path, bool srgb = true);

}  // namespace raykiln
