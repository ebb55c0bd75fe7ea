#pragma once

#include <string_view>

#include "io/image/picture.h"

// What files say of a picture's colour space and orientation.
namespace raykiln {

inline constexpr const char* color_space_warning = "its colour space is not applied, and it is read as sRGB";

/// The steps are taken in this order.
struct Orientation {
  bool transposes = false, flips_x = false, flips_y = false;
};

/// From TIFF's and EXIF's numbers, 1 to 8.
Orientation numbered_orientation(int number);
void reorient(AnyImage& image, Orientation orientation);

/// Whether an ICC profile gives visibly other colours than sRGB. An empty or damaged one does not.
bool differs_from_srgb(std::string_view profile);

/// For the tags of a PNG, JPEG or WebP file that would change its look. They are not applied: glTF forbids
/// it, and the programs that make models show textures without them.
std::vector<std::string> warnings_for_tags(std::string_view bytes, PictureUse use);

}  // namespace raykiln
