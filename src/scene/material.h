#pragma once

#include <array>
#include <memory>
#include <string>

#include "scene/animated_value.h"
#include "scene/id.h"
#include "scene/texture_image.h"

namespace raykiln {

struct Shader;

enum class Wrap { repeat, clamp, mirror, border };

struct TextureMap {
  std::shared_ptr<const TextureImage> image;  ///< Null: the material has no such map.
  int uv_set = 0;
  vec3 u_row{1, 0, 0}, v_row{0, 1, 0};                ///< The image is read at (u_row, v_row) * (u, v, 1).
  Wrap wrap_u = Wrap::repeat, wrap_v = Wrap::repeat;  ///< Never `border`.
  bool nearest = false;
  /// Above 0, it is projected along its object's three axes, and (u, v) grows by 1 over this length.
  float box_size = 0;
  float normal_rotation = 0;  ///< Radians by which a normal map has been turned against the tangents.

  bool operator==(const TextureMap&) const = default;
};

/// Each map multiplies the value of the same name, and uses glTF's channels.
enum class MapSlot {
  base_color,                  ///< RGB, sRGB
  alpha,                       ///< A
  metallic,                    ///< B
  roughness,                   ///< G
  normal,                      ///< RGB
  emission,                    ///< RGB, sRGB
  specular,                    ///< A
  specular_color,              ///< RGB, sRGB
  transmission,                ///< R
  clearcoat,                   ///< R
  clearcoat_roughness,         ///< G
  clearcoat_normal,            ///< RGB
  sheen_color,                 ///< RGB, sRGB
  sheen_roughness,             ///< A
  anisotropy,                  ///< RG direction, B strength
  iridescence,                 ///< R
  iridescence_thickness,       ///< G, from the least to the greatest thickness
  diffuse_transmission,        ///< A
  diffuse_transmission_color,  ///< RGB, sRGB
  count
};

/// Whether integers in this slot are sRGB.
inline bool holds_color(MapSlot slot) {
  return slot == MapSlot::base_color || slot == MapSlot::emission || slot == MapSlot::specular_color ||
         slot == MapSlot::sheen_color || slot == MapSlot::diffuse_transmission_color;
}

enum class AlphaMode { opaque, mask, blend };

/// The terms of the `whitted` kernel, as an MTL file gives them.
struct PhongTerms {
  bool given = false;  ///< If not, they are derived from the other values.
  vec3 diffuse{0};     ///< Kd
  vec3 specular{0};    ///< Ks
  float exponent = 1;  ///< Ns

  bool operator==(const PhongTerms&) const = default;
};

/// glTF's material model, with scattering and an added mirror.
struct Material {
  std::string name;

  vec3 base_color{0.6f};
  float metallic = 0;
  float roughness = 0.5f;
  float specular = 1;
  vec3 specular_color{1};  ///< Scales the reflectance at normal incidence; may exceed 1.
  float ior = 1.5f;
  vec3 mirror{0};  ///< This share of the light is mirrored before the rest applies: MTL's Ks times Nr.
  vec3 emission{0};
  float normal_scale = 1;

  float alpha = 1;
  AlphaMode alpha_mode = AlphaMode::opaque;
  float alpha_cutoff = 0.5f;
  /// If not, it emits from the front only, and the camera sees through its back unless it is solid glass.
  bool double_sided = true;
  bool unlit = false;
  bool shadow_catcher = false;  ///< On a transparent film, only the shadows on it show.

  float transmission = 0;
  bool thin_walled = false;   ///< A sheet that does not refract, and has no inside.
  vec3 attenuation_color{1};  ///< What is left of white light after `attenuation_distance`.
  float attenuation_distance = 1;
  vec3 scatter_color{0};           ///< The share of attenuated light that scatters and is not absorbed.
  float scatter_anisotropy = 0;    ///< Henyey-Greenstein g.
  float dispersion = 0;            ///< 20 / Abbe number.
  int priority = 0;                ///< Where solids overlap, the higher fills the space.
  float diffuse_transmission = 0;  ///< The share of the diffuse lobe that leaves on the far side.
  vec3 diffuse_transmission_color{1};

  float clearcoat = 0;
  float clearcoat_roughness = 0;
  float clearcoat_normal_scale = 1;
  vec3 sheen_color{0};
  float sheen_roughness = 0.5f;
  float anisotropy = 0;
  float anisotropy_rotation = 0;  ///< Degrees.
  float iridescence = 0;
  float iridescence_ior = 1.3f;
  vec2 iridescence_thickness{100, 400};  ///< Nanometres. Without a map, the second applies.

  PhongTerms phong;
  std::shared_ptr<const Shader> shader;
  std::vector<std::vector<double>> shader_values;  ///< For each of its controls.
  std::array<TextureMap, size_t(MapSlot::count)> maps;
  std::vector<AnimatedValue<Material>> animated;
  Id id = 0;
  bool derives_tangents = false;  ///< It needs tangents that its meshes did not come with.
  int brush_axis = 1;             ///< Without texture coordinates, those run around this axis of the mesh.

  bool is_emissive() const { return max_component(emission) > 0 && !unlit; }
  TextureMap& map(MapSlot slot) { return maps[size_t(slot)]; }
  const TextureMap& map(MapSlot slot) const { return maps[size_t(slot)]; }
  bool operator==(const Material&) const = default;
};

}  // namespace raykiln
