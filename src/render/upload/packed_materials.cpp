#include "render/upload/packed_materials.h"

#include <algorithm>
#include <glm/exponential.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include <unordered_map>

#include "core/error.h"
#include "render/upload/packed_shaders.h"

namespace raykiln {
namespace {

static_assert(int(MapSlot::normal) == RK_MAP_NORMAL && int(MapSlot::transmission) == RK_MAP_TRANSMISSION &&
              int(MapSlot::count) == RK_MAP_DIFFUSE_TRANSMISSION_COLOR + 1);
static_assert(uint32_t(Wrap::clamp) == RK_WRAP_CLAMP && uint32_t(Wrap::mirror) == RK_WRAP_MIRROR);

bool is_solid_glass(const Material& material) { return material.transmission > 0 && !material.thin_walled; }

/// What transmits only diffusely has no inside, unless a medium fills it.
bool is_thin(const Material& material) {
  return material.thin_walled ||
         (material.diffuse_transmission > 0 && material.transmission <= 0 && !holds_medium(material));
}

bool is_smooth(const Material& material) { return material.roughness * material.roughness <= RK_MIN_ALPHA; }

/// Whether it is smooth at any point.
bool is_thin_dielectric(const Material& material) {
  return is_thin_glass(material) && !material.unlit && !material.shader && !has_extra_lobes(material) &&
         (is_smooth(material) || material.map(MapSlot::roughness).image);
}

uint32_t material_flags(const Material& material, SolidRank solid) {
  const auto flag = [](bool set, uint32_t bit) { return set ? bit : 0u; };
  return flag(material.double_sided, RK_MATERIAL_DOUBLE_SIDED) |
         flag(is_culled(material), RK_MATERIAL_CULLED) | flag(is_thin(material), RK_MATERIAL_THIN) |
         flag(material.unlit, RK_MATERIAL_UNLIT) | flag(material.shadow_catcher, RK_MATERIAL_CATCHER) |
         flag(material.alpha_mode == AlphaMode::mask, RK_MATERIAL_MASK) |
         flag(material.alpha_mode == AlphaMode::blend, RK_MATERIAL_BLEND) |
         flag(is_thin_dielectric(material), RK_MATERIAL_THIN_DIELECTRIC) |
         flag(solid.is_open, RK_MATERIAL_OPEN) |
         flag(material.derives_tangents, RK_MATERIAL_DERIVES_TANGENTS) |
         flag(material.brush_axis == 0, RK_MATERIAL_AROUND_X) |
         flag(material.brush_axis == 2, RK_MATERIAL_AROUND_Z);
}

/// Stand-ins for an MTL file's terms. The exponent has the highlight of the same width (Walter 2007).
PhongTerms phong_terms(const Material& material) {
  if (material.phong.given) return material.phong;
  const float alpha = glm::max(material.roughness * material.roughness, 0.03f);
  const float gloss = material.specular * (1 - material.roughness) * 0.5f;
  return {false, material.base_color * (1 - 0.5f * material.metallic),
          mix(vec3(gloss), material.base_color, material.metallic), glm::max(2 / (alpha * alpha) - 2, 1.0f)};
}

/// Files do hold reflectances outside 0 to 1, which would make light from nothing.
template <class Value>
Value saturate(Value value) {
  return glm::clamp(value, 0.0f, 1.0f);
}

RkMedium pack_medium(const Material& material) {
  return {.extinction = -glm::log(glm::clamp(material.attenuation_color, 1e-6f, 1.0f)) /
                        glm::max(material.attenuation_distance, 1e-12f),
          .kind = uint32_t(scatters_inside(material) ? RK_MEDIUM_HOMOGENEOUS : RK_MEDIUM_ABSORBING),
          .albedo = saturate(material.scatter_color),
          .anisotropy = glm::clamp(material.scatter_anisotropy, -0.99f, 0.99f)};
}

RkSolid pack_solid(const Material& material) {
  return {.medium = pack_medium(material),
          .base_color = saturate(material.base_color),
          .ior = glm::max(material.ior, 0.1f),
          .dispersion = material.dispersion};
}

RkMaterial pack_values(const Material& material, SolidRank solid) {
  const PhongTerms phong = phong_terms(material);
  return {.base_color = saturate(material.base_color),
          .alpha = saturate(material.alpha),
          .emission = material.unlit ? vec3(0) : glm::max(material.emission, 0.0f),
          .alpha_cutoff = material.alpha_cutoff,
          .specular_color = glm::max(material.specular_color, 0.0f),
          .specular = material.unlit ? 0 : saturate(material.specular),
          .metallic = material.unlit ? 0 : saturate(material.metallic),
          .roughness = saturate(material.roughness),
          .ior = material.ior,
          .transmission = saturate(material.transmission),
          .flags = material_flags(material, solid),
          .normal_scale = material.normal_scale,
          .alpha_map = RK_NONE,
          .emission_map = RK_NONE,
          .anisotropy = saturate(material.anisotropy),
          .anisotropy_rotation = glm::radians(material.anisotropy_rotation),
          .mirror = saturate(material.mirror),
          .solid = solid.rank,
          .sheen_color = saturate(material.sheen_color),
          .sheen_roughness = saturate(material.sheen_roughness),
          .diffuse_transmission_color = saturate(material.diffuse_transmission_color),
          .diffuse_transmission = material.unlit ? 0 : saturate(material.diffuse_transmission),
          .iridescence = saturate(material.iridescence),
          .iridescence_ior = material.iridescence_ior,
          .iridescence_min_thickness = material.iridescence_thickness.x,
          .iridescence_max_thickness = material.iridescence_thickness.y,
          .clearcoat = saturate(material.clearcoat),
          .clearcoat_roughness = saturate(material.clearcoat_roughness),
          .clearcoat_normal_scale = material.clearcoat_normal_scale,
          .phong_diffuse = phong.diffuse,
          .phong_specular = phong.specular,
          .phong_exponent = phong.exponent};
}

class MaterialPacker {
 public:
  MaterialPacker() { result.solids = {pack_solid({.base_color = vec3(1), .ior = 1})}; }

  void add(const Material& material, SolidRank solid) {
    RkMaterial packed = pack_values(material, solid);
    if (solid.rank >= result.solids.size()) result.solids.resize(solid.rank + 1);
    if (solid.rank > 0) result.solids[solid.rank] = pack_solid(material);
    // First, since they would break the material's run of maps.
    for (const TextureMap& map : material.maps)
      if (map.image && map.image->is_tiled()) add_tiles(map.image);
    if (material.alpha_mode != AlphaMode::opaque && material.map(MapSlot::alpha).image)
      packed.alpha_map = add_map(material.map(MapSlot::alpha), MapSlot::alpha);
    packed.first_map = result.maps.size();
    for (int i = 0; i < int(MapSlot::count); ++i) {
      const auto slot = MapSlot(i);
      if (slot == MapSlot::alpha || !material.map(slot).image) continue;
      const uint32_t index = add_map(material.map(slot), slot);
      if (slot == MapSlot::emission) packed.emission_map = index;
      if (slot == MapSlot::roughness && material.map(slot) == material.map(MapSlot::metallic))
        result.maps[index].flags |= RK_MAP_AS_BEFORE;
      ++packed.map_count;
    }
    result.materials.push_back(packed);
  }

  void add(const Decal& decal, dvec3 origin) {
    dmat4 placement = decal.placement;
    if (!decal.object) placement[3] -= dvec4(origin, 0);
    const dmat4 rows = transpose(inverse(placement));
    result.decals.push_back(
        {.to_box = {rows[0], rows[1], rows[2]},
         .object = decal.object.value_or(RK_NONE),
         .map = add_map({.image = decal.image, .wrap_u = Wrap::clamp, .wrap_v = Wrap::clamp},
                        MapSlot::base_color),
         .opacity = decal.opacity,
         .roughness = decal.roughness,
         .metallic = decal.metallic});
  }

  PackedMaterials result;

 private:
  using SharedTexture = std::shared_ptr<const TextureImage>;

  /// Where a tile's texels lie, and their format.
  RkMap place_tile(const SharedTexture& image, int udim) {
    const AnyImage& tile = image->tile(udim);
    const auto [entry, is_new] = first_texels_.try_emplace(&tile, result.texel_words);
    if (is_new) {
      result.images.emplace_back(image, &tile);
      result.texel_words += bytes_in(tile) / sizeof(uint32_t);
      if (result.texel_words > UINT32_MAX) throw Error("the scene's textures pass the limit of 16 GiB");
    }
    const ivec2 size = size_of(tile);
    return {.first_texel = entry->second,
            .width = size.x,
            .height = size.y,
            .flags = std::holds_alternative<WordImage>(tile)    ? RK_MAP_16_BIT
                     : std::holds_alternative<FloatImage>(tile) ? RK_MAP_FLOAT
                                                                : 0};
  }

  void add_tiles(const SharedTexture& image) {
    if (tile_grids_.contains(image.get())) return;
    ivec2 size(0);
    for (const auto& [udim, tile] : image->tiles) size = max(size, udim_cell(udim) + 1);
    tile_grids_[image.get()] = {.first_texel = uint32_t(result.maps.size()),
                                .width = size.x,
                                .height = size.y,
                                .flags = RK_MAP_TILED};
    for (int y = 0; y < size.y; ++y)
      for (int x = 0; x < size.x; ++x) result.maps.push_back(place_tile(image, udim_number({x, y})));
  }

  uint32_t add_map(const TextureMap& map, MapSlot slot) {
    RkMap packed = map.image->is_tiled() ? tile_grids_.at(map.image.get())
                                         : place_tile(map.image, TextureImage::untiled);
    const vec3 scale = map.box_size > 0 ? vec3(vec2(1 / map.box_size), 1) : vec3(1);
    packed.u_row = map.u_row * scale;
    packed.v_row = map.v_row * scale;
    packed.normal_cosine = std::cos(map.normal_rotation);
    packed.normal_sine = std::sin(map.normal_rotation);
    if (map.box_size > 0) packed.flags |= RK_MAP_BOX;
    packed.flags |= uint32_t(map.wrap_u) | uint32_t(map.wrap_v) << 2 | (map.nearest ? RK_MAP_NEAREST : 0) |
                    (holds_color(slot) ? RK_MAP_SRGB : 0) | (map.uv_set == 1 ? RK_MAP_SECOND_UV : 0) |
                    uint32_t(slot) << RK_MAP_SLOT_SHIFT;
    result.maps.push_back(packed);
    return result.maps.size() - 1;
  }

  std::unordered_map<const AnyImage*, uint32_t> first_texels_;
  std::unordered_map<const TextureImage*, RkMap> tile_grids_;
};

}  // namespace

PackedMaterials pack_materials(const Scene& scene, dvec3 origin, std::span<const SolidRank> ranks) {
  MaterialPacker packer;
  for (size_t i = 0; i < scene.materials.size(); ++i) packer.add(scene.materials[i], ranks[i]);
  for (const Decal& decal : scene.decals) packer.add(decal, origin);
  return std::move(packer.result);
}

bool holds_medium(const Material& material) {
  return (material.transmission > 0 || material.diffuse_transmission > 0) && !material.thin_walled &&
         material.attenuation_color != vec3(1);
}

bool is_solid(const Material& material) { return is_solid_glass(material) || holds_medium(material); }

bool is_culled(const Material& material) { return !material.double_sided && !is_solid(material); }

bool is_pane_glass(const Material& material) {
  constexpr std::array varying{MapSlot::normal, MapSlot::specular, MapSlot::specular_color,
                               MapSlot::transmission};
  return is_solid_glass(material) && material.transmission >= 1 && material.metallic <= 0 &&
         is_smooth(material) && material.ior >= lowest_glass_ior && !material.unlit && !material.shader &&
         !has_extra_lobes(material) && !scatters_inside(material) &&
         std::ranges::none_of(varying, [&](MapSlot slot) { return bool(material.map(slot).image); });
}

bool is_thin_glass(const Material& material) { return material.transmission > 0 && material.thin_walled; }

bool is_cutout(const Material& material) {
  return material.alpha_mode != AlphaMode::opaque || is_thin_glass(material);
}

bool has_extra_lobes(const Material& material) {
  return material.clearcoat > 0 || material.anisotropy > 0 || material.iridescence > 0 ||
         material.diffuse_transmission > 0 || max_component(material.sheen_color) > 0 ||
         max_component(material.mirror) > 0 || may_shade(material, "clearcoat") ||
         may_shade(material, "anisotropy") || may_shade(material, "sheen_color");
}

bool has_extra_maps(const Material& material) {
  return std::ranges::any_of(material.maps, [](const TextureMap& map) {
    return map.image && (map.image->is_tiled() ||
                         !std::holds_alternative<ByteImage>(map.image->tile(TextureImage::untiled)));
  });
}

bool has_box_maps(const Material& material) {
  return std::ranges::any_of(material.maps, [](const TextureMap& map) { return map.box_size > 0; });
}

bool needs_projections(const Material& material) {
  return material.derives_tangents || material.map(MapSlot::normal).normal_rotation != 0 ||
         material.map(MapSlot::clearcoat_normal).normal_rotation != 0 || has_box_maps(material);
}

bool scatters_inside(const Material& material) {
  return holds_medium(material) && max_component(material.scatter_color) > 0;
}

bool casts_caustics(const Material& material) {
  if (material.unlit) return false;
  const float roughness = material.map(MapSlot::roughness).image ? 0 : material.roughness;
  const float coat_roughness =
      material.map(MapSlot::clearcoat_roughness).image ? 0 : material.clearcoat_roughness;
  return (material.transmission > 0 && roughness <= RK_CAUSTIC_GLASS_ROUGHNESS) ||
         (material.metallic > 0 && roughness <= RK_MIRROR_ROUGHNESS) ||
         (material.specular > 0 && roughness * roughness <= RK_MIN_ALPHA) ||
         (material.clearcoat > 0 && coat_roughness * coat_roughness <= RK_MIN_ALPHA) ||
         max_component(material.mirror) > 0;
}

bool needs_media(const Material& material) {
  return holds_medium(material) || (is_solid_glass(material) && material.dispersion > 0);
}

}  // namespace raykiln
