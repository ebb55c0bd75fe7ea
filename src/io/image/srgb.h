#pragma once

#include <cmath>

#include "core/vectors.h"

namespace raykiln {

inline float decode_srgb(float value) {
  return value <= 0.04045f ? value / 12.92f : std::pow((value + 0.055f) / 1.055f, 2.4f);
}

/// Alpha is linear already.
inline vec4 decode_srgb(vec4 color) {
  return {decode_srgb(color.x), decode_srgb(color.y), decode_srgb(color.z), color.w};
}

inline float encode_srgb(float value) {
  return value <= 0.0031308f ? value * 12.92f : 1.055f * std::pow(value, 1 / 2.4f) - 0.055f;
}

inline vec4 encode_srgb(vec4 color) {
  return {encode_srgb(color.x), encode_srgb(color.y), encode_srgb(color.z), color.w};
}

}  // namespace raykiln
