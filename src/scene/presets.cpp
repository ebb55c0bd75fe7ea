#include "scene/presets.h"

#include <algorithm>

#include "scene/procedural_maps.h"

namespace raykiln {
namespace {

/// Colours are reflectances at normal incidence, from measured indices (Hoffman 2016).
Material metal(vec3 color, float roughness) {
  return {.base_color = color, .metallic = 1, .roughness = roughness};
}

Material brushed(vec3 color) {
  return {
      .base_color = color, .metallic = 1, .roughness = 0.36f, .anisotropy = 0.8f, .anisotropy_rotation = 90};
}

Material plastic(vec3 color, float roughness) { return {.base_color = color, .roughness = roughness}; }

Material coated(vec3 color, float metallic, float roughness) {
  return {.base_color = color,
          .metallic = metallic,
          .roughness = roughness,
          .clearcoat = 1,
          .clearcoat_roughness = 0.04f};
}

/// `inside` is what is left of white light that crosses the object.
Material clear(float ior, vec3 inside = vec3(1), float roughness = 0, float dispersion = 0) {
  return {.base_color = vec3(1),
          .roughness = roughness,
          .ior = ior,
          .transmission = 1,
          .attenuation_color = inside,
          .dispersion = dispersion};
}

/// Light scatters about every `free_path` of the object's thickness.
Material cloudy(float ior, vec3 albedo, float roughness, float free_path) {
  return {.base_color = vec3(1),
          .roughness = roughness,
          .ior = ior,
          .transmission = 1,
          .attenuation_color = vec3(0.37f),
          .attenuation_distance = free_path,
          .scatter_color = albedo};
}

Material cloth(vec3 color, vec3 sheen, float sheen_roughness) {
  return {.base_color = color,
          .roughness = 0.9f,
          .specular = 0.2f,
          .sheen_color = sheen,
          .sheen_roughness = sheen_roughness};
}

void add_brushing(Material& material) {
  material.map(MapSlot::roughness) = {.image = brushed_map(), .box_size = 0.6f};
}
void add_grain(Material& material) {
  material.map(MapSlot::base_color) = {.image = wood_grain_map(), .box_size = 1};
}
void add_weave(Material& material) {
  material.map(MapSlot::normal) = {.image = weave_map(), .box_size = 0.12f};
}

}  // namespace

Material Preset::material_for(dvec3 extents) const {
  Material material = values;
  if (add_maps) add_maps(material);
  const double longest = max_component(extents), shortest = -max_component(-extents);
  const double middle = extents.x + extents.y + extents.z - longest - shortest;
  if (material.attenuation_color != vec3(1))
    material.attenuation_distance *= float(std::max(middle, 1e-6 * longest));
  for (TextureMap& map : material.maps) map.box_size *= float(longest);
  return material;
}

std::span<const Preset> presets() {
  static const std::vector<Preset> all{
      {"gold", "Metal", metal({1.0f, 0.766f, 0.336f}, 0.15f)},
      {"silver", "Metal", metal({0.972f, 0.960f, 0.915f}, 0.1f)},
      {"copper", "Metal", metal({0.955f, 0.638f, 0.538f}, 0.2f)},
      {"brass", "Metal", metal({0.910f, 0.778f, 0.423f}, 0.27f)},
      {"chrome", "Metal", metal({0.549f, 0.556f, 0.554f}, 0.04f)},
      {"aluminium", "Metal", metal({0.913f, 0.922f, 0.924f}, 0.38f)},
      {"steel", "Metal", metal({0.562f, 0.565f, 0.578f}, 0.2f)},
      {"titanium", "Metal", metal({0.542f, 0.497f, 0.449f}, 0.42f)},
      {"brushed-steel", "Metal", brushed({0.562f, 0.565f, 0.578f}), add_brushing},
      {"brushed-aluminium", "Metal", brushed({0.913f, 0.922f, 0.924f}), add_brushing},
      {"plastic", "Plastic and rubber", plastic(vec3(0.8f), 0.3f)},
      {"glossy-plastic", "Plastic and rubber", plastic({0.62f, 0.02f, 0.02f}, 0.1f)},
      {"matte-plastic", "Plastic and rubber", plastic({0.03f, 0.14f, 0.45f}, 0.55f)},
      {"black-plastic", "Plastic and rubber", plastic(vec3(0.012f), 0.28f)},
      {"acrylic", "Plastic and rubber", clear(1.49f, {0.95f, 0.2f, 0.35f}, 0.06f)},
      {"rubber", "Plastic and rubber", {.base_color = vec3(0.02f), .roughness = 0.7f, .specular = 0.6f}},
      {"glass", "Glass", clear(1.5f)},
      {"frosted-glass", "Glass", clear(1.5f, vec3(1), 0.3f)},
      {"green-glass", "Glass", clear(1.5f, {0.05f, 0.45f, 0.08f})},
      {"window-glass",
       "Glass",
       {.base_color = vec3(1), .roughness = 0, .transmission = 1, .thin_walled = true}},
      {"ice", "Glass", clear(1.31f, vec3(1), 0.1f)},
      {"diamond", "Glass", clear(2.42f, vec3(1), 0, 0.36f)},
      {"water", "Liquid", clear(1.33f)},
      {"whisky", "Liquid", clear(1.36f, {0.84f, 0.36f, 0.04f})},
      {"wine", "Liquid", clear(1.345f, {0.14f, 0.0005f, 0.002f})},
      {"oil", "Liquid", clear(1.47f, {0.72f, 0.62f, 0.02f})},
      {"milk", "Liquid", cloudy(1.35f, {0.9995f, 0.999f, 0.997f}, 0.1f, 0.04f)},
      {"car-paint", "Paint and ceramic", coated({0.45f, 0.01f, 0.015f}, 0.6f, 0.38f)},
      {"pearl-paint", "Paint and ceramic", coated({0.02f, 0.08f, 0.4f}, 0.85f, 0.42f)},
      {"ceramic", "Paint and ceramic", coated({0.84f, 0.83f, 0.8f}, 0, 0.5f)},
      {"terracotta",
       "Paint and ceramic",
       {.base_color = {0.45f, 0.14f, 0.06f}, .roughness = 0.8f, .specular = 0.4f}},
      {"clay", "Paint and ceramic", {.base_color = vec3(0.55f), .roughness = 0.7f, .specular = 0.3f}},
      {"oak", "Wood, cloth and wax", plastic({0.56f, 0.33f, 0.15f}, 0.45f), add_grain},
      {"walnut", "Wood, cloth and wax", plastic({0.23f, 0.105f, 0.045f}, 0.36f), add_grain},
      {"cloth", "Wood, cloth and wax", cloth({0.42f, 0.36f, 0.27f}, vec3(0.25f), 0.6f), add_weave},
      {"velvet", "Wood, cloth and wax", cloth({0.07f, 0.003f, 0.02f}, {0.75f, 0.2f, 0.3f}, 0.4f)},
      {"wax", "Wood, cloth and wax", cloudy(1.44f, {0.998f, 0.985f, 0.93f}, 0.35f, 0.08f)},
      {"wood", "Shaders", plastic({0.42f, 0.22f, 0.09f}, 0.4f), nullptr, "wood.cl"},
      {"marble", "Shaders", plastic({0.82f, 0.81f, 0.78f}, 0.12f), nullptr, "marble.cl"},
      {"brushed-metal", "Shaders", metal({0.75f, 0.75f, 0.76f}, 0.32f), nullptr, "brushed-metal.cl"},
      {"checker", "Shaders", plastic(vec3(0.8f), 0.35f), nullptr, "checker.cl"},
      {"glow", "Light", {.base_color = vec3(0), .specular = 0, .emission = {4, 3.4f, 2.5f}}},
  };
  return all;
}

const Preset& preset_named(std::string_view name) {
  return *std::ranges::find(presets(), name, &Preset::name);
}

}  // namespace raykiln
