#pragma once

#include "io/exr_file.h"
#include "scene/image.h"

namespace raykiln {

/// A PNG file's bytes. It compresses on all threads, since a GPU renders a frame faster than one thread packs
/// it.
std::string encode_png_file(const ByteImage& image, bool has_alpha, const ImageMetadata& metadata);

/// The last `bytes` bytes of the number, greatest first.
std::string big_endian(size_t number, int bytes);

}  // namespace raykiln
