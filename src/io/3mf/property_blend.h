#pragma once

#include "io/3mf/model_part.h"

namespace raykiln::threemf {

/// A property at one corner, with all its layers blended but for one texture. Its colour is
/// `offset + scale * (multiplies ? color * texel : mix(color, texel, texel's alpha))`.
struct CornerProperty {
  vec3 color = Material().base_color;
  float alpha = 1;
  const std::string* name = nullptr;  ///< Of a base material.
  bool is_from_palette = true;        ///< Its colour is one of a few.

  const TextureResource* texture = nullptr;
  vec2 uv{0};
  bool multiplies = true;
  vec3 scale{1}, offset{0};
  bool lacks_texture = false;  ///< It has more than one.

  const DisplayProperties* display = nullptr;
  const Material* display_entry = nullptr;
};

/// Nothing if the part lacks the group or the index, or anything that they refer to.
std::optional<CornerProperty> find_property(const ModelPart& part, uint32_t group, uint32_t index);

}  // namespace raykiln::threemf
