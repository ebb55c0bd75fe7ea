#include "viewer/draw/thumbnails.h"

#include "core/digest.h"
#include "core/error.h"
#include "core/resources.h"
#include "io/image_reader.h"

namespace raykiln::viewer {

ImageTexture::ImageTexture(const ByteImage& image) : size_(image.size) {
  glBindTexture(GL_TEXTURE_2D, name());
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size_.x, size_.y, 0, GL_RGBA, GL_UNSIGNED_BYTE,
               image.pixels.data());
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_LOD_BIAS, -0.5f);
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
    glTexParameteri(GL_TEXTURE_2D, axis, GL_CLAMP_TO_EDGE);
}

const ImageTexture* Thumbnails::of_file(const Path& file) {
  auto [entry, is_new] = files_.try_emplace(file);
  try {
    if (is_new) entry->second.emplace(decode_image(read_file(file), file.string()));
  } catch (const Error&) {
    return nullptr;
  }
  return entry->second ? &*entry->second : nullptr;
}

const ImageTexture* Thumbnails::bundled(const std::string& name) {
  static const Path folder = data_folder() / "assets/thumbnails";
  return of_file(folder / (name + ".jpg"));
}

const ImageTexture& Thumbnails::of_map(const std::shared_ptr<const TextureImage>& image) {
  std::erase_if(maps_, [](const auto& entry) { return entry.second.first.expired(); });
  if (!maps_.contains(image.get()))
    maps_.try_emplace(image.get(), image, ImageTexture(sampled_texels(*image, 96)));
  return maps_.at(image.get()).second;
}

ByteImage sampled_texels(const TextureImage& image, int side) {
  ByteImage small({side, side});
  std::visit(
      [&](const auto& whole) {
        for (int y = 0; y < side; ++y)
          for (int x = 0; x < side; ++x) {
            const ivec2 at = (2 * ivec2(x, y) + 1) * whole.size / (2 * side);
            small.at(x, y) = quantized<u8vec4>(vec4(vec3(normalized(whole.at(at.x, at.y))), 1));
          }
      },
      image.tiles.begin()->second);
  return small;
}

Path recent_thumbnail_file(const Path& file) {
  return config_folder() / "thumbnails" / (digest(file.string()) + ".jpg");
}

}  // namespace raykiln::viewer
