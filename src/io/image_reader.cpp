#include "io/image_reader.h"

#include <stb_image.h>
#include <webp/decode.h>

#include <climits>
#include <cstring>
#include <memory>
#include <optional>

#include "core/error.h"
#include "core/parallel.h"
#include "io/image/decoders.h"
#include "io/image/srgb.h"
#include "io/input_file.h"

namespace raykiln {
namespace {

const uint8_t* unsigned_bytes(std::string_view bytes) {
  return reinterpret_cast<const uint8_t*>(bytes.data());
}

std::optional<FloatImage> decode_linear_image(std::string_view bytes, std::string_view name) {
  if (bytes.starts_with("\x76\x2F\x31\x01")) return decode_exr(bytes, name);
  if (bytes.starts_with("#?")) return decode_radiance(bytes, name);
  return {};
}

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
    throw Error("{}: not a readable PNG, JPEG, WebP, TGA, BMP, GIF, PSD, PNM, HDR or EXR picture", name);
  check_image_size(size.x, std::abs(size.y), name);  // A BMP that starts at the top has a negative height.
  const std::unique_ptr<Channel, void (*)(void*)> pixels(
      load(unsigned_bytes(bytes), int(bytes.size()), &size.x, &size.y, &channels, 4), stbi_image_free);
  if (!pixels) throw Error("{}: cannot decode the picture: {}", name, stbi_failure_reason());
  Image<glm::vec<4, Channel>> image(size);
  std::memcpy(&image.pixels[0].x, pixels.get(), image.pixels.size() * 4 * sizeof(Channel));
  return image;
}

template <class To, class From, class Convert>
Image<To> convert_pixels(const Image<From>& source, const Convert& convert) {
  Image<To> image(source.size);
  parallel_for(source.pixels.size(), 1 << 16, [&](size_t i) { image.pixels[i] = convert(source.pixels[i]); });
  return image;
}

uint8_t quantize_channel(float value, bool srgb) {
  value = value > 0 ? std::min(value, 1.0f) : 0;
  if (srgb) value = value <= 0.0031308f ? value * 12.92f : 1.055f * std::pow(value, 1 / 2.4f) - 0.055f;
  return uint8_t(std::lround(value * 255));
}

ByteImage quantize_image(const FloatImage& image, bool srgb) {
  return convert_pixels<u8vec4>(image, [&](vec4 pixel) {
    return u8vec4(quantize_channel(pixel.x, srgb), quantize_channel(pixel.y, srgb),
                  quantize_channel(pixel.z, srgb), quantize_channel(pixel.w, false));
  });
}

}  // namespace

ByteImage decode_image(std::string_view bytes, std::string_view name, bool srgb) {
  check_image_is_whole(bytes, name);
  if (const auto linear = decode_linear_image(bytes, name)) return quantize_image(*linear, srgb);
  if (is_pnm(bytes)) return decode_pnm_to_bytes(bytes, name);
  if (bytes.starts_with("RIFF")) return decode_webp(bytes, name);
  return decode_with_stb(bytes, name, stbi_load_from_memory);
}

FloatImage read_float_image(const Path& path, bool srgb) {
  const std::string bytes = read_input(path), name = path.string();
  check_image_is_whole(bytes, name);
  if (auto linear = decode_linear_image(bytes, name)) {
    // A sun too bright for half floats is stored as infinity.
    constexpr float largest_half = 65504;
    for (vec4& pixel : linear->pixels)
      for (int i = 0; i < 4; ++i)
        if (!std::isfinite(pixel[i])) pixel[i] = pixel[i] > 0 ? largest_half : 0;
    return std::move(*linear);
  }
  const auto to_floats = [&](const auto& image, float largest) {
    return convert_pixels<vec4>(
        image, [&](auto pixel) { return srgb ? decode_srgb(vec4(pixel) / largest) : vec4(pixel) / largest; });
  };
  if (is_pnm(bytes)) return to_floats(decode_pnm(bytes, name), 1);
  if (bytes.starts_with("\x89PNG"))
    return to_floats(decode_with_stb(bytes, name, stbi_load_16_from_memory), 65535);
  return to_floats(decode_image(bytes, name), 255);
}

}  // namespace raykiln
