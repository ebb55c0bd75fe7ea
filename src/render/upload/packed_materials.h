#pragma once

#include <span>

#include "core/kernel_types.h"
#include "render/upload/solid_ranking.h"

namespace raykiln {

struct PackedMaterials {
  std::vector<RkMaterial> materials;
  std::vector<RkSolid> solids;
  std::vector<RkMap> maps;
  std::vector<RkDecal> decals;
  std::vector<std::shared_ptr<const AnyImage>> images;  ///< One after another, they are the texel buffer.
  size_t texel_words = 0;                               ///< The buffer's length, in 32-bit words.
};

/// `origin` is the point of the world that kernels see as (0, 0, 0).
PackedMaterials pack_materials(const Scene& scene, dvec3 origin, std::span<const SolidRank> ranks);

/// Liquids have lower indices.
inline constexpr float lowest_glass_ior = 1.42f;

bool holds_medium(const Material& material);
/// Whether the eye sees through its back.
bool is_culled(const Material& material);
/// Whether light would cross a flat plate of it in a straight line.
bool is_pane_glass(const Material& material);

// Which compile switches a material needs.
bool is_thin_glass(const Material& material);
bool is_cutout(const Material& material);
bool has_extra_lobes(const Material& material);
/// Maps of more than 8 bits, or with UDIM tiles.
bool has_extra_maps(const Material& material);
/// Box maps, turned normal maps, or tangents that its meshes lack.
bool needs_projections(const Material& material);
bool has_box_maps(const Material& material);
bool is_solid(const Material& material);
bool needs_media(const Material& material);
/// Whether it could turn a photon anywhere, as glass, a mirror or a smooth coat does.
bool casts_caustics(const Material& material);

/// Whether it holds a medium that scatters light, and does not merely absorb it.
bool scatters_inside(const Material& material);

}  // namespace raykiln
