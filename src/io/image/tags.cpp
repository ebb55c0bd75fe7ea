#include "io/image/tags.h"

#include <lcms2.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <memory>

#include "io/image/byte_reader.h"
#include "io/limits.h"

namespace raykiln {
namespace {

struct PictureTags {
  std::string profile;
  std::string_view exif;
  bool names_other_color_space = false, is_animated = false;
};

std::string inflated_profile(std::string_view packed) {
  const auto profile = std::make_unique_for_overwrite<char[]>(limits::color_profile_bytes);
  uLongf length = limits::color_profile_bytes;
  const bool is_whole = uncompress(reinterpret_cast<Bytef*>(profile.get()), &length, unsigned_bytes(packed),
                                   packed.size()) == Z_OK;
  return {profile.get(), is_whole ? length : 0};
}

PictureTags png_tags(std::string_view bytes) {
  PictureTags tags;
  std::string_view profile;
  bool is_srgb = false, has_other_gamma = false;
  for (size_t at = 8; at + 12 <= bytes.size(); at += 12 + big_endian_at(bytes, at, 4)) {
    const std::string_view kind = bytes.substr(at + 4, 4),
                           data = bytes.substr(at + 8, big_endian_at(bytes, at, 4));
    // The profile follows its name and the method of compression.
    if (kind == "iCCP") profile = data.substr(std::min(data.find('\0') + 2, data.size()));
    if (kind == "eXIf") tags.exif = data;
    is_srgb |= kind == "sRGB";
    has_other_gamma |= kind == "gAMA" && std::abs(int64_t(big_endian_at(data, 0, 4)) - 45455) > 2000;
    tags.names_other_color_space |= kind == "cICP" && !data.starts_with("\x01\x0D");
    tags.is_animated |= kind == "acTL";
  }
  if (!profile.empty()) tags.profile = inflated_profile(profile);
  tags.names_other_color_space |= has_other_gamma && !is_srgb && profile.empty();
  return tags;
}

PictureTags jpeg_tags(std::string_view bytes) {
  constexpr size_t profile_header = 14;
  PictureTags tags;
  for (size_t at = 2; at + 4 <= bytes.size() && bytes[at] == '\xFF' && bytes[at + 1] != '\xDA';) {
    const size_t length = std::max<size_t>(big_endian_at(bytes, at + 2, 2), 2);
    const std::string_view data = bytes.substr(at + 4, length - 2);
    if (bytes[at + 1] == '\xE1' && data.starts_with("Exif")) tags.exif = data;
    if (bytes[at + 1] == '\xE2' && data.starts_with("ICC_PROFILE") && data.size() > profile_header)
      tags.profile += data.substr(profile_header);
    at += bytes[at + 1] == '\xFF' ? 1 : 2 + length;
  }
  return tags;
}

PictureTags webp_tags(std::string_view bytes) {
  PictureTags tags;
  for (size_t at = 12; at + 8 <= bytes.size();) {
    const size_t length = little_endian_at(bytes, at + 4, 4);
    if (bytes.substr(at, 4) == "ICCP") tags.profile = bytes.substr(at + 8, length);
    if (bytes.substr(at, 4) == "EXIF") tags.exif = bytes.substr(at + 8, length);
    at += 8 + length + length % 2;
  }
  return tags;
}

size_t exif_orientation(std::string_view exif) {
  constexpr size_t orientation_tag = 274, entry_bytes = 12;
  if (exif.starts_with({"Exif\0\0", 6})) exif.remove_prefix(6);
  const auto number_at = exif.starts_with("II") ? little_endian_at : big_endian_at;
  const size_t directory = number_at(exif, 4, 4),
               end = directory + 2 + entry_bytes * number_at(exif, directory, 2);
  for (size_t at = directory + 2; at < end; at += entry_bytes)
    if (number_at(exif, at, 2) == orientation_tag) return number_at(exif, at + 8, 2);
  return 1;
}

}  // namespace

Orientation numbered_orientation(int number) {
  return {number >= 5 && number <= 8, number == 2 || number == 3 || number == 6 || number == 7,
          number == 3 || number == 4 || number == 7 || number == 8};
}

void reorient(AnyImage& image, Orientation orientation) {
  if (!orientation.transposes && !orientation.flips_x && !orientation.flips_y) return;
  std::visit(
      [&]<class Pixel>(Image<Pixel>& stored) {
        const ivec2 size = orientation.transposes ? ivec2(stored.size.y, stored.size.x) : stored.size;
        Image<Pixel> upright(size);
        for (int y = 0; y < size.y; ++y)
          for (int x = 0; x < size.x; ++x)
            upright.at(orientation.flips_x ? size.x - 1 - x : x, orientation.flips_y ? size.y - 1 - y : y) =
                orientation.transposes ? stored.at(y, x) : stored.at(x, y);
        stored = std::move(upright);
      },
      image);
}

bool differs_from_srgb(std::string_view profile) {
  if (profile.empty() || profile.size() > limits::color_profile_bytes) return false;
  using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
  const Profile own(cmsOpenProfileFromMem(profile.data(), profile.size()), cmsCloseProfile);
  if (!own) return false;
  const bool is_grey = cmsGetColorSpace(own.get()) == cmsSigGrayData;
  if (!is_grey && cmsGetColorSpace(own.get()) != cmsSigRgbData) return true;
  const Profile srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
  const std::unique_ptr<void, decltype(&cmsDeleteTransform)> transform(
      cmsCreateTransform(own.get(), is_grey ? TYPE_GRAY_8 : TYPE_RGB_8, srgb.get(), TYPE_RGB_8,
                         INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOOPTIMIZE),
      cmsDeleteTransform);
  if (!transform) return false;
  using Color = glm::vec<3, uint8_t>;
  // sRGB's many variants, and a gamma of 2.2, stay within these steps of a byte.
  constexpr int tolerance = 4;
  return std::ranges::any_of(
      std::array{Color(200, 100, 70), Color(90, 180, 110), Color(128)}, [&](Color color) {
        Color converted;
        cmsDoTransform(transform.get(), &color, &converted, 1);
        return max_component(abs(ivec3(converted) - (is_grey ? ivec3(color.x) : ivec3(color)))) > tolerance;
      });
}

std::vector<std::string> warnings_for_tags(std::string_view bytes, PictureUse use) {
  const PictureTags tags = bytes.starts_with("\x89PNG")    ? png_tags(bytes)
                           : bytes.starts_with("\xFF\xD8") ? jpeg_tags(bytes)
                           : bytes.starts_with("RIFF")     ? webp_tags(bytes)
                                                           : PictureTags();
  std::vector<std::string> warnings;
  if (use == PictureUse::color && (tags.names_other_color_space || differs_from_srgb(tags.profile)))
    warnings.emplace_back(color_space_warning);
  if (const size_t orientation = exif_orientation(tags.exif); orientation > 1 && orientation <= 8)
    warnings.emplace_back("its EXIF orientation is not applied");
  if (tags.is_animated) warnings.emplace_back(first_image_warning);
  return warnings;
}

}  // namespace raykiln
