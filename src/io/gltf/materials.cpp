#include "io/gltf/materials.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "io/gltf/texture_source.h"

namespace raykiln::gltf {
namespace {

Wrap wrap_mode(const Json& code) {
  constexpr size_t clamp_to_edge = 33071, mirrored_repeat = 33648;
  return code.whole() == clamp_to_edge     ? Wrap::clamp
         : code.whole() == mirrored_repeat ? Wrap::mirror
                                           : Wrap::repeat;
}

void apply_texture_transform(const Json& transform, TextureMap& map) {
  set_texture_transform(transform["offset"].vector(vec2(0)), transform["rotation"].number(),
                        transform["scale"].vector(vec2(1)), map);
  if (!std::isfinite(dot(map.u_row + map.v_row, vec3(1)))) transform.fail("its numbers are too large");
}

class MaterialReader {
 public:
  MaterialReader(const Document& document, ModelBuilder& builder)
      : document_(document), builder_(builder), images_(document.root()["images"].size()) {}

  Material read(const Json& json, size_t index) {
    material_ = {.name = name_of(json, "material", index)};
    if (const Json glossy = json.extension("KHR_materials_pbrSpecularGlossiness")) {
      read_specular_glossiness(glossy);
    } else {
      read_metallic_roughness(json["pbrMetallicRoughness"]);
      read_specular(json);
    }
    read_surface(json);
    read_transmission(json);
    read_layers(json);
    return material_;
  }

  /// Renumbers the maps' UV sets to 0 and 1.
  UvSets assign_uv_sets(Material& material) {
    std::set<int> used;
    for (const TextureMap& map : material.maps)
      if (map.image) used.insert(map.uv_set);
    if (used.size() > 2)
      builder_.warn(fmt::format("material \"{}\" uses more than two UV sets", material.name));
    if (used.size() < 2) used.insert(0);
    const UvSets sets{*used.begin(), used.size() > 1 ? *std::next(used.begin()) : unused_uv_set};
    for (TextureMap& map : material.maps) map.uv_set = map.uv_set == sets[1] ? 1 : 0;
    return sets;
  }

 private:
  SharedImage image(const Json& index) {
    const Json json = index.follow("images"), uri = json["uri"];
    SharedImage& known = images_[index.whole()];
    if (known) return known;
    if (uri && !is_data_uri(uri.text()))
      return known =
                 builder_.images.file(builder_.path().parent_path(), document_.file_reference(uri.text()));
    return known = builder_.images.embedded(
               name_of(json, "image", index.whole()), [&document = document_, json, uri] {
                 return uri ? decode_data_uri(uri) : std::string(document.view(json.required("bufferView")));
               });
  }

  void read_map(MapSlot slot, const Json& info) {
    constexpr size_t nearest_filter = 9728;
    // Some exporters write an index of -1 for "none".
    if (!info || info.required("index").number() < 0) return;
    const Json texture = info["index"].follow("textures"), sampler = texture["sampler"].follow("samplers");
    const Json source = texture_source(texture);
    if (!source)
      return builder_.warn(
          fmt::format("texture {} has no picture in a supported format", info["index"].whole()));

    TextureMap& map = material_.map(slot);
    const Json transform = info.extension("KHR_texture_transform");
    map.image = image(source);
    map.uv_set = int(std::clamp(transform["texCoord"].number(info["texCoord"].number()), 0.0, 255.0));
    map.wrap_u = wrap_mode(sampler["wrapS"]);
    map.wrap_v = wrap_mode(sampler["wrapT"]);
    map.nearest = sampler["magFilter"].whole() == nearest_filter;
    if (transform) apply_texture_transform(transform, map);
  }

  /// The usual pair of keys: NAMEFactor and NAMETexture.
  void read_input(const Json& json, const std::string& name, float& value, float fallback, MapSlot slot) {
    value = json[name + "Factor"].number(fallback);
    read_map(slot, json[name + "Texture"]);
  }
  void read_input(const Json& json, const std::string& name, vec3& value, vec3 fallback, MapSlot slot) {
    value = json[name + "Factor"].vector(fallback);
    read_map(slot, json[name + "Texture"]);
  }

  void read_base_color(const Json& json, const std::string& name) {
    read_input(json, name, material_.base_color, vec3(1), MapSlot::base_color);
    if (const Json factor = json[name + "Factor"]; factor.size() > 3)
      material_.alpha = factor.item(3).number();
  }

  void read_metallic_roughness(const Json& pbr) {
    read_base_color(pbr, "baseColor");
    material_.metallic = pbr["metallicFactor"].number(1);
    material_.roughness = pbr["roughnessFactor"].number(1);
    read_map(MapSlot::metallic, pbr["metallicRoughnessTexture"]);
    material_.map(MapSlot::roughness) = material_.map(MapSlot::metallic);
  }

  void read_specular(const Json& json) {
    const Json specular = json.extension("KHR_materials_specular");
    read_input(specular, "specular", material_.specular, 1, MapSlot::specular);
    read_input(specular, "specularColor", material_.specular_color, vec3(1), MapSlot::specular_color);
    material_.ior = json.extension("KHR_materials_ior")["ior"].number(1.5);
    // An index of 0 marks a converted specular-glossiness material, whose specular colour is its reflectance.
    if (material_.ior == 0) {
      material_.ior = 1.5f;
      material_.specular_color /= default_reflectance;
    }
  }

  void read_specular_glossiness(const Json& json) {
    read_base_color(json, "diffuse");
    material_.specular_color = json["specularFactor"].vector(vec3(1)) / default_reflectance;
    read_map(MapSlot::specular_color, json["specularGlossinessTexture"]);
    const float glossiness = std::clamp(json["glossinessFactor"].number(1), 0.0, 1.0);
    TextureMap& map = material_.map(MapSlot::roughness) = material_.map(MapSlot::specular_color);
    map.image = builder_.images.converted(map.image, {ImageConversion::Kind::glossiness, 3, glossiness});
    material_.roughness = map.image ? 1 : 1 - glossiness;
  }

  void read_surface(const Json& json) {
    read_map(MapSlot::normal, json["normalTexture"]);
    material_.normal_scale = json["normalTexture"]["scale"].number(1);
    read_input(json, "emissive", material_.emission, vec3(0), MapSlot::emission);
    material_.emission *= json.extension("KHR_materials_emissive_strength")["emissiveStrength"].number(1);
    material_.double_sided = json["doubleSided"].flag();
    material_.unlit = bool(json.extension("KHR_materials_unlit"));

    const std::string_view mode = json["alphaMode"].text("OPAQUE");
    if (mode == "OPAQUE") {
      material_.alpha = 1;
      return;
    }
    if (mode != "MASK" && mode != "BLEND")
      json["alphaMode"].fail(fmt::format("\"{}\" is not OPAQUE, MASK or BLEND", mode));
    material_.alpha_mode = mode == "MASK" ? AlphaMode::mask : AlphaMode::blend;
    material_.alpha_cutoff = json["alphaCutoff"].number(0.5);
    material_.map(MapSlot::alpha) = material_.map(MapSlot::base_color);
  }

  void read_transmission(const Json& json) {
    read_input(json.extension("KHR_materials_transmission"), "transmission", material_.transmission, 0,
               MapSlot::transmission);
    const Json diffuse = json.extension("KHR_materials_diffuse_transmission");
    read_input(diffuse, "diffuseTransmission", material_.diffuse_transmission, 0,
               MapSlot::diffuse_transmission);
    read_input(diffuse, "diffuseTransmissionColor", material_.diffuse_transmission_color, vec3(1),
               MapSlot::diffuse_transmission_color);
    const Json volume = json.extension("KHR_materials_volume");
    material_.thin_walled = volume["thicknessFactor"].number() <= 0;
    // The default distance is infinite.
    if (const double distance = volume["attenuationDistance"].number(); distance > 0 && distance < 1e30) {
      material_.attenuation_distance = distance;
      material_.attenuation_color = volume["attenuationColor"].vector(vec3(1));
    }
    material_.dispersion = json.extension("KHR_materials_dispersion")["dispersion"].number();
  }

  void read_layers(const Json& json) {
    const Json coat = json.extension("KHR_materials_clearcoat");
    read_input(coat, "clearcoat", material_.clearcoat, 0, MapSlot::clearcoat);
    read_input(coat, "clearcoatRoughness", material_.clearcoat_roughness, 0, MapSlot::clearcoat_roughness);
    read_map(MapSlot::clearcoat_normal, coat["clearcoatNormalTexture"]);
    material_.clearcoat_normal_scale = coat["clearcoatNormalTexture"]["scale"].number(1);

    if (const Json sheen = json.extension("KHR_materials_sheen")) {
      read_input(sheen, "sheenColor", material_.sheen_color, vec3(0), MapSlot::sheen_color);
      read_input(sheen, "sheenRoughness", material_.sheen_roughness, 0, MapSlot::sheen_roughness);
    }

    const Json anisotropy = json.extension("KHR_materials_anisotropy");
    material_.anisotropy = anisotropy["anisotropyStrength"].number();
    material_.anisotropy_rotation = anisotropy["anisotropyRotation"].number() * 180 / M_PI;
    read_map(MapSlot::anisotropy, anisotropy["anisotropyTexture"]);

    const Json film = json.extension("KHR_materials_iridescence");
    read_input(film, "iridescence", material_.iridescence, 0, MapSlot::iridescence);
    material_.iridescence_ior = film["iridescenceIor"].number(1.3);
    material_.iridescence_thickness = {film["iridescenceThicknessMinimum"].number(100),
                                       film["iridescenceThicknessMaximum"].number(400)};
    read_map(MapSlot::iridescence_thickness, film["iridescenceThicknessTexture"]);
  }

  /// At normal incidence, for an index of refraction of 1.5.
  static constexpr float default_reflectance = 0.04f;

  const Document& document_;
  ModelBuilder& builder_;
  std::vector<SharedImage> images_;
  Material material_;
};

}  // namespace

void set_texture_transform(vec2 offset, double angle, vec2 scale, TextureMap& map) {
  map.u_row = {std::cos(angle) * scale.x, std::sin(angle) * scale.y, offset.x};
  map.v_row = {-std::sin(angle) * scale.x, std::cos(angle) * scale.y, offset.y};
}

std::vector<UvSets> read_materials(const Document& document, ModelBuilder& builder) {
  MaterialReader reader(document, builder);
  std::vector<UvSets> uv_sets;
  for (const Json& json : document.root()["materials"].items()) {
    builder.model.materials.push_back(reader.read(json, uv_sets.size()));
    uv_sets.push_back(reader.assign_uv_sets(builder.model.materials.back()));
  }
  return uv_sets;
}

}  // namespace raykiln::gltf
