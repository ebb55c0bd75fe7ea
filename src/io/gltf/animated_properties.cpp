#include "io/gltf/animated_properties.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/trigonometric.hpp>
#include <numbers>

#include "io/gltf/cameras_and_lights.h"
#include "io/gltf/materials.h"

namespace raykiln::gltf {
namespace {

using MaterialValue = AnimatedValue<Material>;
using MaterialGroup = PropertyGroup<Material>;

// Splines overshoot, so every value is brought into its range.
constexpr double largest = 1e15;

float share_of(double number) { return float(std::clamp(number, 0.0, 1.0)); }
float amount_of(double number) { return float(std::clamp(number, 0.0, largest)); }
vec3 amounts_of(const double* n) { return {amount_of(n[0]), amount_of(n[1]), amount_of(n[2])}; }
vec3 shares_of(const double* n) { return glm::min(amounts_of(n), 1.0f); }
float index_of(double number) { return float(std::clamp(number, 1.0, 1000.0)); }
float factor_of(double number) { return float(std::clamp(number, -1e6, 1e6)); }
float degrees_of(double radians) { return factor_of(glm::degrees(radians)); }

template <auto member, auto convert>
void set_member(const double* numbers, const MaterialValue&, Material& material) {
  if constexpr (std::is_invocable_v<decltype(convert), double>)
    material.*member = convert(*numbers);
  else
    material.*member = convert(numbers);
}

/// A property that is one member.
template <auto member, auto convert>
MaterialGroup plain_property(std::string path, std::vector<double> rest, std::string_view key) {
  return {{{std::move(path), std::move(rest)}}, {{key, set_member<member, convert>}}};
}

std::string in_extension(std::string_view name, std::string_view property) {
  return fmt::format("extensions/KHR_materials_{}/{}", name, property);
}

void set_alpha(const double* numbers, const MaterialValue&, Material& material) {
  if (material.alpha_mode != AlphaMode::opaque) material.alpha = share_of(numbers[3]);
}

void set_emission(const double* numbers, const MaterialValue&, Material& material) {
  material.emission = glm::min(amounts_of(numbers) * amount_of(numbers[3]), float(largest));
}

void set_thickness(const double* numbers, const MaterialValue&, Material& material) {
  material.thin_walled = *numbers <= 0;
}

void set_attenuation_color(const double* numbers, const MaterialValue&, Material& material) {
  material.attenuation_color = numbers[3] > 0 ? shares_of(numbers) : vec3(1);
}

void set_attenuation_distance(const double* numbers, const MaterialValue&, Material& material) {
  material.attenuation_distance = amount_of(std::max(numbers[3], 1 / largest));
}

void set_film_thickness(const double* numbers, const MaterialValue&, Material& material) {
  material.iridescence_thickness = {amount_of(numbers[0]), amount_of(numbers[1])};
}

void set_map_transform(const double* n, const MaterialValue& value, Material& material) {
  set_texture_transform({factor_of(n[0]), factor_of(n[1])}, n[2], {factor_of(n[3]), factor_of(n[4])},
                        material.map(MapSlot(value.slot)));
}

std::vector<MaterialGroup> factor_properties() {
  using M = Material;
  const auto in = in_extension;
  return {
      {{{"pbrMetallicRoughness/baseColorFactor", {1, 1, 1, 1}}},
       {{"base_color", set_member<&M::base_color, shares_of>}, {"alpha", set_alpha}}},
      plain_property<&M::metallic, share_of>("pbrMetallicRoughness/metallicFactor", {1}, "metallic"),
      plain_property<&M::roughness, share_of>("pbrMetallicRoughness/roughnessFactor", {1}, "roughness"),
      plain_property<&M::alpha_cutoff, amount_of>("alphaCutoff", {0.5}, "alpha_cutoff"),
      plain_property<&M::normal_scale, factor_of>("normalTexture/scale", {1}, "normal_scale"),
      {{{"emissiveFactor", {0, 0, 0}}, {in("emissive_strength", "emissiveStrength"), {1}}},
       {{"emission", set_emission}}},
      plain_property<&M::ior, index_of>(in("ior", "ior"), {1.5}, "ior"),
      plain_property<&M::specular, share_of>(in("specular", "specularFactor"), {1}, "specular"),
      plain_property<&M::specular_color, amounts_of>(in("specular", "specularColorFactor"), {1, 1, 1},
                                                     "specular_color"),
      plain_property<&M::transmission, share_of>(in("transmission", "transmissionFactor"), {0},
                                                 "transmission"),
      plain_property<&M::diffuse_transmission, share_of>(
          in("diffuse_transmission", "diffuseTransmissionFactor"), {0}, "diffuse_transmission"),
      plain_property<&M::diffuse_transmission_color, shares_of>(
          in("diffuse_transmission", "diffuseTransmissionColorFactor"), {1, 1, 1},
          "diffuse_transmission_color"),
      {{{in("volume", "thicknessFactor"), {0}}}, {{"thin_walled", set_thickness}}},
      {{{in("volume", "attenuationColor"), {1, 1, 1}}, {in("volume", "attenuationDistance"), {0}}},
       {{"attenuation_color", set_attenuation_color}, {"attenuation_distance", set_attenuation_distance}}},
      plain_property<&M::dispersion, amount_of>(in("dispersion", "dispersion"), {0}, "dispersion"),
      plain_property<&M::clearcoat, share_of>(in("clearcoat", "clearcoatFactor"), {0}, "clearcoat"),
      plain_property<&M::clearcoat_roughness, share_of>(in("clearcoat", "clearcoatRoughnessFactor"), {0},
                                                        "clearcoat_roughness"),
      plain_property<&M::clearcoat_normal_scale, factor_of>(in("clearcoat", "clearcoatNormalTexture/scale"),
                                                            {1}, "clearcoat_normal_scale"),
      plain_property<&M::sheen_color, shares_of>(in("sheen", "sheenColorFactor"), {0, 0, 0}, "sheen_color"),
      plain_property<&M::sheen_roughness, share_of>(in("sheen", "sheenRoughnessFactor"), {0},
                                                    "sheen_roughness"),
      plain_property<&M::anisotropy, share_of>(in("anisotropy", "anisotropyStrength"), {0}, "anisotropy"),
      plain_property<&M::anisotropy_rotation, degrees_of>(in("anisotropy", "anisotropyRotation"), {0},
                                                          "anisotropy_rotation"),
      plain_property<&M::iridescence, share_of>(in("iridescence", "iridescenceFactor"), {0}, "iridescence"),
      plain_property<&M::iridescence_ior, index_of>(in("iridescence", "iridescenceIor"), {1.3},
                                                    "iridescence_ior"),
      {{{in("iridescence", "iridescenceThicknessMinimum"), {100}},
        {in("iridescence", "iridescenceThicknessMaximum"), {400}}},
       {{"iridescence_thickness", set_film_thickness}}},
  };
}

MaterialGroup transform_properties(const std::string& texture, const std::vector<MapSlot>& slots) {
  const std::string transform = texture + "Texture/extensions/KHR_texture_transform/";
  MaterialGroup group{
      {{transform + "offset", {0, 0}}, {transform + "rotation", {0}}, {transform + "scale", {1, 1}}}};
  for (const MapSlot slot : slots) group.values.push_back({.set = set_map_transform, .slot = int(slot)});
  return group;
}

std::vector<MaterialGroup> all_material_properties() {
  using S = MapSlot;
  const auto in = in_extension;
  const std::pair<std::string, std::vector<MapSlot>> textures[] = {
      {"pbrMetallicRoughness/baseColor", {S::base_color, S::alpha}},
      {"pbrMetallicRoughness/metallicRoughness", {S::metallic, S::roughness}},
      {"normal", {S::normal}},
      {"emissive", {S::emission}},
      {in("specular", "specular"), {S::specular}},
      {in("specular", "specularColor"), {S::specular_color}},
      {in("transmission", "transmission"), {S::transmission}},
      {in("diffuse_transmission", "diffuseTransmission"), {S::diffuse_transmission}},
      {in("diffuse_transmission", "diffuseTransmissionColor"), {S::diffuse_transmission_color}},
      {in("clearcoat", "clearcoat"), {S::clearcoat}},
      {in("clearcoat", "clearcoatRoughness"), {S::clearcoat_roughness}},
      {in("clearcoat", "clearcoatNormal"), {S::clearcoat_normal}},
      {in("sheen", "sheenColor"), {S::sheen_color}},
      {in("sheen", "sheenRoughness"), {S::sheen_roughness}},
      {in("anisotropy", "anisotropy"), {S::anisotropy}},
      {in("iridescence", "iridescence"), {S::iridescence}},
      {in("iridescence", "iridescenceThickness"), {S::iridescence_thickness}},
      // Path tracing computes what these maps stand for.
      {"occlusion", {}},
      {in("volume", "thickness"), {}}};
  std::vector<MaterialGroup> groups = factor_properties();
  for (const auto& [texture, slots] : textures) groups.push_back(transform_properties(texture, slots));
  groups.push_back({{{"occlusionTexture/strength", {1}}}});
  return groups;
}

void set_light_color(const double* numbers, const AnimatedValue<Light>&, Light& light) {
  light.color = amounts_of(numbers);
}

void set_light_intensity(const double* numbers, const AnimatedValue<Light>& value, Light& light) {
  light.intensity = amount_of(*numbers * (light.type == LightType::sun ? 1 : value.scale * value.scale));
}

void set_light_range(const double* numbers, const AnimatedValue<Light>& value, Light& light) {
  light.range = amount_of(*numbers * value.scale);
}

void set_cone_angle(const double* numbers, const AnimatedValue<Light>&, Light& light) {
  if (light.type == LightType::spot) light.angle = spot_cone(numbers[0], numbers[1]).angle;
}

void set_cone_blend(const double* numbers, const AnimatedValue<Light>&, Light& light) {
  light.blend = spot_cone(numbers[0], numbers[1]).blend;
}

void set_field_of_view(const double* numbers, const AnimatedValue<Camera>&, Camera& camera) {
  camera.fov = field_of_view(*numbers);
}

void set_view_height(const double* numbers, const AnimatedValue<Camera>& value, Camera& camera) {
  camera.orthographic_height = amount_of(std::max(2 * std::abs(*numbers) * value.scale, 1 / largest));
}

}  // namespace

std::span<const MaterialGroup> material_properties() {
  static const std::vector<MaterialGroup> groups = all_material_properties();
  return groups;
}

std::span<const PropertyGroup<Light>> light_properties() {
  static const std::vector<PropertyGroup<Light>> groups = {
      {{{"color", {1, 1, 1}}}, {{"color", set_light_color}}},
      {{{"intensity", {1}}}, {{"intensity", set_light_intensity}}},
      {{{"range", {0}}}, {{"range", set_light_range}}},
      {{{"spot/innerConeAngle", {0}}, {"spot/outerConeAngle", {std::numbers::pi / 4}}},
       {{"angle", set_cone_angle}, {"blend", set_cone_blend}}}};
  return groups;
}

std::span<const PropertyGroup<Camera>> camera_properties() {
  static const std::vector<PropertyGroup<Camera>> groups = {
      {{{"perspective/yfov", {1}}}, {{"fov", set_field_of_view}}},
      {{{"orthographic/ymag", {1}}}, {{"orthographic_height", set_view_height}}},
      // The picture has its own aspect.
      {{{"perspective/aspectRatio", {1}}, {"orthographic/xmag", {1}}}}};
  return groups;
}

}  // namespace raykiln::gltf
