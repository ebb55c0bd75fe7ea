#include "io/image_reader.h"

#include <stb_image.h>
#include <webp/decode.h>

#include <climits>
#include <cstring>
#include <memory>

#include "core/error.h"
#include "core/log.h"
#include "io/image/byte_reader.h"
#include "io/image/pixels.h"
#include "io/image/srgb.h"
#include "io/image/tags.h"
#include "io/input_file.h"

namespace raykiln {
namespace {

ByteImage decode_webp(std::string_view bytes, std::string_view name) {
  ivec2 size(0);
  if (WebPGetInfo(unsigned_bytes(bytes), bytes.size(), &size.x, &size.y)) {
    check_image_size(size.x, size.y, name);
    ByteImage image(size);
    if (WebPDecodeRGBAInto(unsigned_bytes(bytes), bytes.size(), &image.pixels[0].x, image.pixels.size() * 4,
                           size.x * 4))
      return image;
  }
  throw Error("{}: the WebP picture is damaged or animated", name);
}

template <class Channel>
Image<glm::vec<4, Channel>> decode_with_stb(std::string_view bytes, std::string_view name,
                                            Channel* (*load)(const stbi_uc*, int, int*, int*, int*, int)) {
  ivec2 size(0);
  int channels = 0;
  if (bytes.size() > INT_MAX ||
      !stbi_info_from_memory(unsigned_bytes(bytes), int(bytes.size()), &size.x, &size.y, &channels))
    throw Error(
        "{}: not a readable PNG, JPEG, WebP, TGA, BMP, GIF, PSD, PNM, TIFF, DDS, KTX2, AVIF, HDR or EXR "
        "picture",
        name);
  check_image_size(size.x, std::abs(size.y), name);  // A BMP that starts at the top has a negative height.
  const std::unique_ptr<Channel, void (*)(void*)> pixels(
      load(unsigned_bytes(bytes), int(bytes.size()), &size.x, &size.y, &channels, 4), stbi_image_free);
  if (!pixels) throw Error("{}: cannot decode the picture: {}", name, stbi_failure_reason());
  Image<glm::vec<4, Channel>> image(size);
  std::memcpy(&image.pixels[0].x, pixels.get(), image.pixels.size() * 4 * sizeof(Channel));
  return image;
}

Picture decode_by_signature(std::string_view bytes, std::string_view name, PictureUse use) {
  if (bytes.starts_with("\x76\x2F\x31\x01")) return decode_exr(bytes, name, use);
  if (bytes.starts_with("#?")) return {decode_radiance(bytes, name)};
  if (is_pnm(bytes)) return {decode_pnm_to_integers(bytes, name)};
  if (bytes.starts_with("DDS ")) return decode_dds(bytes, name);
  if (bytes.starts_with("\xABKTX 2")) return decode_ktx2(bytes, name, use);
  if (bytes.starts_with("\xABKTX 1"))
    throw Error("{}: KTX 1 is not supported; convert it with ktx2ktx2", name);
  if (bytes.starts_with("II") || bytes.starts_with("MM")) return decode_tiff(bytes, name, use);
  if (bytes.size() > 4 && bytes.substr(4).starts_with("ftyp")) return decode_avif(bytes, name, use);
  check_psd_compression(bytes, name);
  Picture picture;
  if (bytes.starts_with("RIFF"))
    picture.image = decode_webp(bytes, name);
  else if (is_16_bit_psd(bytes) ||
           (bytes.size() <= INT_MAX && stbi_is_16_bit_from_memory(unsigned_bytes(bytes), int(bytes.size()))))
    picture.image = decode_with_stb(bytes, name, stbi_load_16_from_memory);
  else
    picture.image = decode_with_stb(bytes, name, stbi_load_from_memory);
  picture.warnings = warnings_for_tags(bytes, use);
  return picture;
}

}  // namespace

Picture decode_picture(std::string_view bytes, std::string_view name, PictureUse use) {
  check_image_is_whole(bytes, name);
  Picture picture = decode_by_signature(bytes, name, use);
  if (auto* floats = std::get_if<FloatImage>(&picture.image))
    for (vec4& pixel : floats->pixels) pixel = finite_pixel(pixel);
  return picture;
}

ByteImage decode_image(std::string_view bytes, std::string_view name) {
  AnyImage image = decode_picture(bytes, name, PictureUse::color).image;
  if (const auto* floats = std::get_if<FloatImage>(&image))
    return convert_pixels(*floats, [](vec4 pixel) { return quantized<u8vec4>(encode_srgb(pixel)); });
  if (const auto* words = std::get_if<WordImage>(&image))
    return convert_pixels(*words, [](WordPixel pixel) { return quantized<u8vec4>(normalized(pixel)); });
  return std::get<ByteImage>(std::move(image));
}

FloatImage read_float_image(const Path& path, bool srgb) {
  const std::string bytes = read_input(path), name = path.string();
  const auto to_floats = [&](const auto& image) {
    return convert_pixels(
        image, [&](auto pixel) { return srgb ? decode_srgb(normalized(pixel)) : normalized(pixel); });
  };
  // Its largest value may be any number, whose fractions 16 bits would round.
  if (is_pnm(bytes)) return to_floats(decode_pnm(bytes, name));
  Picture picture = decode_picture(bytes, name, srgb ? PictureUse::color : PictureUse::data);
  for (const std::string& warning : picture.warnings) log::warning("{}: {}", name, warning);
  if (auto* floats = std::get_if<FloatImage>(&picture.image)) return std::move(*floats);
  return std::visit(to_floats, picture.image);
}

}  // namespace raykiln
