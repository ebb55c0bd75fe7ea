#pragma once

#include <map>

#include "core/files.h"
#include "display/gl_objects.h"
#include "scene/texture_image.h"

namespace raykiln::viewer {

/// An 8-bit image in a GL texture.
class ImageTexture {
 public:
  explicit ImageTexture(const ByteImage& image);

  GLuint name() const { return texture_.name(); }
  ivec2 size() const { return size_; }

 private:
  display::GlTexture texture_;
  ivec2 size_;
};

/// Small pictures for the panels, each made when it is first shown.
class Thumbnails {
 public:
  /// Null if there is no such picture.
  const ImageTexture* of_file(const Path& file);
  /// One of assets/thumbnails, such as "presets/gold".
  const ImageTexture* bundled(const std::string& name);
  const ImageTexture& of_map(const std::shared_ptr<const TextureImage>& image);

 private:
  std::map<Path, std::optional<ImageTexture>> files_;
  std::map<const TextureImage*, std::pair<std::weak_ptr<const TextureImage>, ImageTexture>> maps_;
};

/// `side` squared of a map's texels, spread evenly over it.
ByteImage sampled_texels(const TextureImage& image, int side);

/// Where the start screen finds the picture of a recent file.
Path recent_thumbnail_file(const Path& file);

}  // namespace raykiln::viewer
