#pragma once

#include "io/exr_file.h"
#include "scene/scene.h"

namespace raykiln {

/// Whether the extension is one of .png, .jpg, .jpeg, .exr, .hdr and .ppm.
bool is_writable_image(const Path& path);
/// Whether the extension's format has alpha. The others show a transparent image over black.
bool image_keeps_alpha(const Path& path);

/// Whether the file is an EXR or an HDR, which are neither tone-mapped nor sRGB.
inline bool holds_linear_values(const Path& path) {
  return lowercase_extension(path) == ".exr" || lowercase_extension(path) == ".hdr";
}

/// Throws the Error that `write_image` would for this name and size, so that long work need not start.
void check_image_writable(const Path& path, ivec2 size);

/// Writes a rendered image atomically, in the format of the extension. EXR and HDR stay linear, and take
/// only the backdrop from `film`. Alpha is premultiplied in EXR and straight in PNG, as each format defines.
/// Only EXR keeps `layers`.
void write_image(const Path& path, const FloatImage& image, const FilmSettings& film = {},
                 const ImageMetadata& metadata = {}, std::vector<ImageChannel> layers = {});

/// Whether the file is an image that `write_image` gave metadata of this name.
bool image_has_metadata(const Path& path, std::string_view name);

}  // namespace raykiln
