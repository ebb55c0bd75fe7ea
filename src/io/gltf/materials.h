#pragma once

#include "io/gltf/document.h"
#include "io/model/model_builder.h"

namespace raykiln::gltf {

/// Which TEXCOORD_n fill a mesh's two UV sets. The second may be `unused_uv_set`.
using UvSets = std::array<int, 2>;
inline constexpr int unused_uv_set = -1;

/// As KHR_texture_transform defines it.
void set_texture_transform(vec2 offset, double angle, vec2 scale, TextureMap& map);

/// Appends the file's materials to the draft's, which must be empty, and returns the UV sets of each.
std::vector<UvSets> read_materials(const Document& document, ModelBuilder& builder);

}  // namespace raykiln::gltf
