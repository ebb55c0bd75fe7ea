#include <avif/avif.h>

#include <memory>

#include "core/parallel.h"
#include "io/image/byte_reader.h"
#include "io/image/pixels.h"
#include "io/image/tags.h"
#include "io/limits.h"

namespace raykiln {
namespace {

/// Within a box, or before the box that holds the pixels.
bool ends_early(std::string_view bytes) {
  size_t at = 0;
  bool has_pixels = false;
  while (at + 8 <= bytes.size()) {
    size_t length = big_endian_at(bytes, at, 4);
    if (length == 1) length = big_endian_at(bytes, at + 8, 8);
    if (length < 8) return false;
    if (length > bytes.size() - at) return true;
    has_pixels |= bytes.substr(at + 4, 4) == "mdat";
    at += length;
  }
  return at < bytes.size() || !has_pixels;
}

template <class Pixel>
avifResult convert_avif_pixels(const avifImage& source, AnyImage& target) {
  auto& image = target.emplace<Image<Pixel>>(ivec2(source.width, source.height));
  avifRGBImage rgb;
  avifRGBImageSetDefaults(&rgb, &source);
  rgb.depth = 2 * sizeof(Pixel);
  rgb.pixels = reinterpret_cast<uint8_t*>(image.pixels.data());
  rgb.rowBytes = source.width * sizeof(Pixel);
  return avifImageYUVToRGB(&source, &rgb);
}

Orientation avif_orientation(const avifImage& image) {
  constexpr int numbers_of_left_turns[] = {1, 8, 3, 6};
  Orientation orientation = numbered_orientation(
      numbers_of_left_turns[image.transformFlags & AVIF_TRANSFORM_IROT ? image.irot.angle % 4 : 0]);
  // The member's name differs between versions of libavif.
  if (const auto [axis] = image.imir; image.transformFlags & AVIF_TRANSFORM_IMIR)
    (axis == 0 ? orientation.flips_y : orientation.flips_x) ^= true;
  return orientation;
}

bool has_other_color_space(const avifImage& image) {
  if (image.icc.size > 0)
    return differs_from_srgb({reinterpret_cast<const char*>(image.icc.data), image.icc.size});
  // Encoders of video tag sRGB pictures with television's curves and primaries, or with none.
  const auto transfer = image.transferCharacteristics;
  return image.colorPrimaries > AVIF_COLOR_PRIMARIES_SMPTE240 ||
         transfer == AVIF_TRANSFER_CHARACTERISTICS_LINEAR ||
         transfer >= AVIF_TRANSFER_CHARACTERISTICS_SMPTE2084;
}

}  // namespace

Picture decode_avif(std::string_view bytes, std::string_view name, PictureUse use) {
  const auto check = [&](avifResult result) {
    if (result == AVIF_RESULT_OK) return;
    if (result == AVIF_RESULT_TRUNCATED_DATA || ends_early(bytes)) throw CutOffError(name);
    throw Error("{}: not a readable AVIF picture: {}", name, avifResultToString(result));
  };
  const std::unique_ptr<avifDecoder, decltype(&avifDecoderDestroy)> decoder(avifDecoderCreate(),
                                                                            avifDecoderDestroy);
  if (!decoder) throw std::bad_alloc();
  decoder->imageSizeLimit = limits::image_pixels;
  decoder->imageDimensionLimit = limits::image_side;
  decoder->maxThreads = std::min(thread_count(), 4);  // Several pictures are decoded at once.
  decoder->ignoreExif = decoder->ignoreXMP = AVIF_TRUE;
  // Older encoders break rules that make no difference to the pixels.
  decoder->strictFlags = AVIF_STRICT_DISABLED;
  check(avifDecoderSetIOMemory(decoder.get(), unsigned_bytes(bytes), bytes.size()));
  check(avifDecoderParse(decoder.get()));
  check(avifDecoderNextImage(decoder.get()));

  const avifImage& image = *decoder->image;
  check_image_size(image.width, image.height, name);
  Picture picture;
  check(image.depth > 8 ? convert_avif_pixels<WordPixel>(image, picture.image)
                        : convert_avif_pixels<u8vec4>(image, picture.image));
  reorient(picture.image, avif_orientation(image));
  if (decoder->imageCount > 1) picture.warnings.emplace_back(first_image_warning);
  if (image.transformFlags & AVIF_TRANSFORM_CLAP) picture.warnings.emplace_back("its crop is not applied");
  if (use == PictureUse::color && has_other_color_space(image))
    picture.warnings.emplace_back(color_space_warning);
  return picture;
}

}  // namespace raykiln
