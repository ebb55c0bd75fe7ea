#pragma once

#include <compare>

#include "scene/texture_image.h"

namespace raykiln {

/// How an image from another material model becomes one of ours.
struct ImageConversion {
  enum class Kind {
    grey,        ///< `channel` goes to all four channels.
    opacity,     ///< As `grey`, from the alpha channel if that shows anything.
    glossiness,  ///< Roughness from `amount` times `channel`.
    exponent,    ///< Roughness from Phong's exponent: `amount` times `channel`.
    bump,        ///< A normal map, from heights in `channel` unless it is a normal map already.
  };
  static constexpr int luminance = -1;

  Kind kind = Kind::grey;
  int channel = luminance;
  float amount = 1;

  auto operator<=>(const ImageConversion&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// Bytes give bytes, and deeper images keep at least 16 bits.
AnyImage convert_image(const AnyImage& source, const ImageConversion& conversion);

bool has_transparency(const AnyImage& image);

/// Makes an ordinary normal map of one that holds only X and Y, in `channels`.
void restore_normal_z(AnyImage& image, ivec2 channels);

/// The roughness whose highlight is as wide as that of a Phong exponent.
float roughness_of_exponent(float exponent);

}  // namespace raykiln
