#pragma once

#include <cstdint>
#include <string_view>

#include "core/error.h"
#include "io/image/picture.h"

namespace raykiln {

/// The file ends before its image does, as after a download that failed.
class CutOffError : public Error {
 public:
  explicit CutOffError(std::string_view name) : Error("{}: the file is cut off", name) {}
};

/// Throws unless an image may have this size.
void check_image_size(int64_t width, int64_t height, std::string_view name);

/// Throws if the file ends before its image does. It covers the formats whose decoders would fill in the
/// rest in silence; the others throw a CutOffError themselves.
void check_image_is_whole(std::string_view bytes, std::string_view name);
/// stb_image's own test says no to every PSD.
bool is_16_bit_psd(std::string_view bytes);
/// stb_image would take the runs of a 16-bit PSD for 8-bit ones, and give noise.
void check_psd_compression(std::string_view bytes, std::string_view name);

bool is_pnm(std::string_view bytes);
/// From 0 to 1, as encoded.
FloatImage decode_pnm(std::string_view bytes, std::string_view name);
/// Bytes, or 16 bits where the file has more than 8.
AnyImage decode_pnm_to_integers(std::string_view bytes, std::string_view name);
Picture decode_exr(std::string_view bytes, std::string_view name, PictureUse use);
Picture decode_avif(std::string_view bytes, std::string_view name, PictureUse use);
Picture decode_dds(std::string_view bytes, std::string_view name);
Picture decode_ktx2(std::string_view bytes, std::string_view name, PictureUse use);
Picture decode_tiff(std::string_view bytes, std::string_view name, PictureUse use);
FloatImage decode_radiance(std::string_view bytes, std::string_view name);

}  // namespace raykiln
