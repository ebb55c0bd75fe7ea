// The names of the shaders' inputs are those that Samuli Raivio collected for ufbx.
#include <algorithm>
#include <utility>

#include "io/fbx/shader_inputs.h"

namespace raykiln::fbx {
namespace {

class PhysicalShaderReader {
 public:
  PhysicalShaderReader(ShaderInputs& inputs, dcc::MappedMaterial& material, const Document& document,
                       dcc::SceneGraph& graph)
      : inputs_(inputs), material_(material), document_(document), graph_(graph) {}

  void read() {
    read_base();
    read_specular();
    read_transmission();
    read_layers();
    read_emission();
    read_normals();
    read_opacity();
    apply_stingray_tiling();
  }

 private:
  using Kind = ImageConversion::Kind;
  using Names = ShaderInputs::Names;

  float share(MapSlot slot, Names names, float absent) {
    return material_.set_map(slot, inputs_.texture(names), Kind::grey) ? 1 : inputs_.number(names, absent);
  }
  vec3 color(MapSlot slot, Names names, vec3 absent) {
    return material_.set_map(slot, inputs_.texture(names)) ? vec3(1) : inputs_.color(names, absent);
  }
  float roughness(MapSlot slot, Names names, float absent, bool is_glossiness) {
    if (material_.set_map(slot, inputs_.texture(names), is_glossiness ? Kind::glossiness : Kind::grey))
      return 1;
    return is_glossiness ? 1 - inputs_.number(names, 1 - absent) : inputs_.number(names, absent);
  }
  /// The glTF material of 3ds Max has a switch for each extension.
  bool is_enabled(std::string_view name) const { return inputs_.number({name}, 1) != 0; }

  void read_base() {
    material_.base_color = color(MapSlot::base_color, {"basecolor", "color", ".diffusecolor"}, vec3(0.8f)) *
                           inputs_.number({"base", "baseweight"}, 1);
    material_.metallic = share(MapSlot::metallic, {"metalness", "metallic", "basemetalness"}, 0);
    material_.unlit = inputs_.number({"unlit"}, 0) != 0;
    if (const float weight = inputs_.number({"subsurface", "subsurfaceweight", "scattering"}, 0);
        weight > 0) {
      graph_.warn_of("subsurface scattering is shown as a diffuse colour, in", material_.name);
      if (!material_.has_map(MapSlot::base_color))
        material_.base_color =
            mix(material_.base_color, color(MapSlot::base_color, {"subsurfacecolor", "ssscolor"}, vec3(1)),
                weight);
    }
  }

  void read_specular() {
    constexpr float plain_reflectance = 0.04f;
    const bool is_glossiness =
        inputs_.number({"roughnessinv", "useglossiness"}, inputs_.has({"glossiness"}) ? 1 : 0) == 1;
    material_.roughness =
        roughness(MapSlot::roughness, {"specularroughness", "roughness", "glossiness"}, 0.5f, is_glossiness);
    if (is_enabled("enableindexofrefraction"))
      material_.ior = inputs_.number({"specularior", "transior", "indexofrefraction"}, 1.5f);
    if (inputs_.has({"glossiness"})) {
      material_.specular_color =
          color(MapSlot::specular_color, {"specular"}, vec3(plain_reflectance)) / plain_reflectance;
    } else if (is_enabled("enablespecular")) {
      material_.specular = share(MapSlot::specular, {"specular", "specularweight", "reflectivity"}, 1);
      material_.specular_color = color(MapSlot::specular_color, {"specularcolor", "reflcolor"}, vec3(1));
    }
    material_.anisotropy = inputs_.number({"specularanisotropy", "specularroughnessanisotropy"}, 0);
    material_.anisotropy_rotation = 360 * inputs_.number({"specularrotation"}, 0);
    // The Physical material gives the ratio of its two roughnesses.
    if (const float ratio = inputs_.number({"anisotropy"}, 1); ratio > 0 && ratio != 1) {
      material_.anisotropy = 1 - std::min(ratio, 1 / ratio);
      material_.anisotropy_rotation =
          360 * inputs_.number({"anisoangle"}, 0.25f) - (ratio < 1 ? 90.0f : 0.0f);
    }
  }

  void read_transmission() {
    if (!is_enabled("enabletransmission")) return;
    material_.transmission =
        share(MapSlot::transmission, {"transmission", "transmissionweight", "transparency"}, 0);
    if (!(material_.transmission > 0)) return;
    material_.thin_walled = inputs_.number({"thinwalled", "geometrythinwalled"}, 0) != 0;
    if (const float abbe = inputs_.number({"transmissiondispersion"}, 0); abbe >= 1)
      material_.dispersion = 20 / abbe;
    if (!inputs_.has({"transmissioncolor", "transcolor"})) return;
    vec3 tint = inputs_.color({"transmissioncolor", "transcolor"}, vec3(1));
    if (const float depth = inputs_.number({"transmissiondepth", "transdepth"}, 0);
        depth > 0 && !material_.thin_walled) {
      material_.attenuation_color = std::exchange(tint, vec3(1));
      material_.attenuation_distance = depth * float(document_.metres_per_unit());
    }
    // Our one colour tints both what is scattered and what passes.
    if (!material_.has_map(MapSlot::transmission))
      material_.base_color =
          mix(material_.base_color, tint, material_.transmission * (1 - material_.metallic));
  }

  void read_layers() {
    if (is_enabled("enableclearcoat"))
      material_.clearcoat = share(MapSlot::clearcoat, {"coat", "coating", "coatweight", "clearcoat"}, 0);
    if (material_.clearcoat > 0) {
      material_.clearcoat_roughness =
          roughness(MapSlot::clearcoat_roughness, {"coatroughness", "coatrough", "clearcoatroughness"}, 0,
                    inputs_.number({"coatroughnessinv"}, 0) != 0);
      material_.set_map(MapSlot::clearcoat_normal,
                        inputs_.texture({"coatnormal", "coatbump", "clearcoatnormal"}), Kind::bump);
      material_.base_color *= mix(vec3(1), inputs_.color({"coatcolor"}, vec3(1)), material_.clearcoat);
    }
    if (const float weight = inputs_.number({"enablesheen", "sheen", "fuzzweight"}, 0); weight > 0) {
      material_.sheen_color = weight * color(MapSlot::sheen_color, {"sheencolor", "fuzzcolor"}, vec3(1));
      material_.sheen_roughness = share(MapSlot::sheen_roughness, {"sheenroughness", "fuzzroughness"}, 0.3f);
    }
    // OpenPBR has a weight for the film, and counts in micrometres.
    const float thickness =
        inputs_.number({"thinfilmthickness"}, 0) * (inputs_.has({"thinfilmweight"}) ? 1000 : 1);
    const float weight = inputs_.number({"thinfilmweight", "thinfilm"}, 1);
    if (!(thickness > 0 && weight > 0)) return;
    material_.iridescence = weight;
    material_.iridescence_thickness = vec2(thickness);
    material_.iridescence_ior = inputs_.number({"thinfilmior"}, 1.5f);
  }

  void read_emission() {
    // The luminances that 3ds Max and Arnold show as white.
    constexpr float physical_white = 1500, open_pbr_white = 1000;
    const vec3 tint =
        color(MapSlot::emission, {"emissioncolor", "emitcolor", "emissive", ".emissivecolor"}, vec3(0));
    float weight = inputs_.number({"emission", "emissionweight", "emissiveintensity"}, 1);
    material_.emission = tint;
    if (!material_.has_map(MapSlot::emission) &&
        material_.set_map(MapSlot::emission, inputs_.texture({"emission"}))) {
      weight = 1;
      if (tint == vec3(0)) material_.emission = vec3(1);
    }
    material_.emission *= weight * inputs_.number({"emitluminance"}, physical_white) / physical_white *
                          inputs_.number({"emissionluminance"}, open_pbr_white) / open_pbr_white;
  }

  void read_normals() {
    if (!material_.set_map(MapSlot::normal,
                           inputs_.texture({"normalcamera", "normal", "norm", "bump", ".normalmap", ".bump"}),
                           Kind::bump))
      return;
    if (const float amount = inputs_.number({"bumpmapamt", "normalcamerafactor"}, 0); amount != 0)
      material_.normal_scale = amount;
    if (inputs_.number({"normalflipred"}, 0) != 0 || inputs_.number({"normalflipgreen"}, 0) != 0)
      graph_.warn_of("the channels of normal maps are not flipped, in", material_.name);
  }

  void read_opacity() {
    const Names names = {"opacity", "geometryopacity",   "cutout",
                         "alpha",   ".transparentcolor", ".transparencyfactor"};
    // Stingray's switch means the alpha channel of the colour map.
    const bool from_color = inputs_.number({"useopacitymap"}, 0) != 0;
    const float opacity = luminance(inputs_.color({"opacity", "geometryopacity"}, vec3(1)));
    material_.set_opacity(inputs_.texture(names), from_color || opacity > 0.9999f ? 1 : opacity, from_color);
  }

  void apply_stingray_tiling() {
    const vec2 scale = inputs_.color({"uvscale"}, vec3(1)), offset = inputs_.color({"uvoffset"}, vec3(0));
    if (scale == vec2(1) && offset == vec2(0)) return;
    dcc::Texture tiling;
    tiling.set_transform(scale, 0, offset);
    for (TextureMap& map : material_.maps) {
      if (!map.image) continue;
      map.u_row = tiling.map.u_row;
      map.v_row = tiling.map.v_row;
    }
  }

  ShaderInputs& inputs_;
  dcc::MappedMaterial& material_;
  const Document& document_;
  dcc::SceneGraph& graph_;
};

}  // namespace

bool is_physical_shader(const ShaderInputs& inputs) {
  return inputs.has({"metalness", "metallic", "basemetalness", "basecolor", "specularroughness"});
}

void read_physical_shader(ShaderInputs& inputs, dcc::MappedMaterial& material, const Document& document,
                          dcc::SceneGraph& graph) {
  PhysicalShaderReader(inputs, material, document, graph).read();
}

}  // namespace raykiln::fbx
