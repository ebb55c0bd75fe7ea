#include "io/texture_file.h"

#include "core/error.h"
#include "core/log.h"
#include "core/parallel.h"
#include "io/archive/temporary_folder.h"
#include "io/archive/unpack.h"
#include "io/image/pixels.h"
#include "io/image/srgb.h"
#include "io/image_reader.h"
#include "io/input_file.h"
#include "io/model/image_conversion.h"
#include "scene/downsample.h"

namespace raykiln {
namespace {

bool holds_colors(TextureUse use) { return use == TextureUse::color || use == TextureUse::decal; }

/// So that filtering lets no colour of clear texels into a decal's edge.
ByteImage premultiplied(const AnyImage& image) {
  const bool is_linear = std::holds_alternative<FloatImage>(image);
  return std::visit(
      [&](const auto& typed) {
        return convert_pixels(typed, [&](auto pixel) {
          const vec4 color = is_linear ? normalized(pixel) : decode_srgb(normalized(pixel));
          return quantized<u8vec4>(encode_srgb(vec4(vec3(color) * color.w, color.w)));
        });
      },
      image);
}

MapSet read_maps_in(const Path& folder, int max_side) {
  const std::vector<MapFile> found = map_files_in(folder);
  if (found.empty())
    throw Error(
        "no picture in it is named as a map, as in NAME_color.jpg, NAME_roughness.jpg or NAME_normal.png");
  std::vector<TextureImage> images(found.size());
  parallel_for(found.size(), 1, [&](size_t i) {
    images[i] = read_texture(found[i].file, find_map_key(found[i].key)->use, found[i].is_inverted, max_side);
  });
  MapSet set;
  for (size_t i = 0; i < found.size(); ++i) {
    set.maps[found[i].key] = std::make_shared<const TextureImage>(std::move(images[i]));
    set.files.push_back(found[i].file);
  }
  return set;
}

}  // namespace

TextureImage read_texture(const Path& file, TextureUse use, bool is_inverted, int max_side) {
  Picture picture = decode_picture(read_input(file), file.string(),
                                   holds_colors(use) ? PictureUse::color : PictureUse::data);
  for (const std::string& warning : picture.warnings) log::warning("{}: {}", file.string(), warning);
  if (use == TextureUse::normal && picture.normal_channels)
    restore_normal_z(picture.image, *picture.normal_channels);
  return make_texture(std::move(picture.image), use, is_inverted, max_side);
}

TextureImage make_texture(AnyImage image, TextureUse use, bool is_inverted, int max_side) {
  if (use == TextureUse::single) image = convert_image(image, {ImageConversion::Kind::opacity});
  if (is_inverted) {
    const vec4 flipped =
        use == TextureUse::normal ? vec4(0, 1, 0, 0) : vec4(1, 1, 1, use == TextureUse::single);
    change_pixels(image, [&](vec4 texel) { return mix(texel, 1.0f - texel, flipped); });
  }
  if (use == TextureUse::bump) image = convert_image(image, {ImageConversion::Kind::bump});
  if (use == TextureUse::decal) image = premultiplied(image);
  if (std::holds_alternative<FloatImage>(image))
    change_pixels(image,
                  [](vec4 texel) { return mix(vec4(0), min(texel, 1e30f), greaterThan(texel, vec4(0))); });
  return TextureImage(downsampled(std::move(image), max_side, holds_colors(use)));
}

MapSet read_map_set(const Path& place, int max_side) {
  if (std::error_code missing; is_directory(place, missing)) return read_maps_in(place, max_side);
  const std::string bytes = read_input(place);
  if (!is_archive_file(place))
    throw Error("expected a folder or an archive; one picture goes into a key such as base_color_map");
  const TemporaryFolder folder;
  for (const std::string& warning : unpack_archive(bytes, folder.path()).warnings)
    log::warning("{}: {}", place.string(), warning);
  return {read_maps_in(folder.path(), max_side).maps};
}

}  // namespace raykiln
