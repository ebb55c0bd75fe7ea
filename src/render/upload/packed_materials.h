#pragma once

#include <span>

#include "core/kernel_types.h"
#include "scene/material.h"

namespace raykiln {

struct PackedMaterials {
  std::vector<RkMaterial> materials;
  std::vector<RkMap> maps;
  std::vector<std::shared_ptr<const AnyImage>> images;  ///< One after another, they are the texel buffer.
  size_t texel_words = 0;                               ///< The buffer's length, in 32-bit words.
};

PackedMaterials pack_materials(std::span<const Material> materials);

// Which compile switches a material needs.
bool is_thin_glass(const Material& material);
bool is_cutout(const Material& material);
bool has_extra_lobes(const Material& material);
/// Maps of more than 8 bits, or with UDIM tiles.
bool has_extra_maps(const Material& material);
bool needs_media(const Material& material);

/// Whether it holds a medium that scatters light, and does not merely absorb it.
bool scatters_inside(const Material& material);

}  // namespace raykiln
