#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/error.h"
#include "io/model/phong.h"
#include "io/obj/mtl_parser.h"
#include "io/obj/statements.h"

namespace raykiln::obj {
namespace {

vec3 mtl_color(const double* values) { return {values[0], values[1], values[2]}; }

class MtlConverter {
 public:
  MtlConverter(const MtlMaterial& mtl, ModelBuilder& builder)
      : mtl_(mtl), values_(mtl.values), builder_(builder), illum_(mtl.has("illum") ? values_.illum : 2) {}

  Material convert() {
    material_.name = without_comment(mtl_.name);
    read_phong_terms();
    if (mtl_.from_blender) undo_blender_export();
    read_mirror();
    read_glass_and_opacity();
    read_physical_keys();
    read_relief();
    set_map(MapSlot::emission, values_.emissive_texname, values_.emissive_texopt);
    material_.emission = color_factor(values_.emission, MapSlot::emission);
    warn_of_unread_maps();
    return material_;
  }

 private:
  using Kind = ImageConversion::Kind;

  bool has_map(MapSlot slot) const { return material_.map(slot).image != nullptr; }

  void set_map(MapSlot slot, const std::string& file, const tinyobj::texture_option_t& options,
               std::optional<Kind> conversion = {}, float amount = 1) {
    if (file.empty()) return;
    TextureMap& map = material_.map(slot) = {builder_.images.file(mtl_.folder, file)};
    const size_t channel = std::string_view("rgb").find(options.imfchan);
    if (conversion)
      map.image = builder_.images.converted(
          map.image, {*conversion, channel < 3 ? int(channel) : ImageConversion::luminance, amount});
    if (options.brightness != 0 || options.contrast != 1) builder_.warn("the texture option -mm is ignored");
    if (mtl_color(options.turbulence) != vec3(0)) builder_.warn("the texture option -t is ignored");
    if (options.clamp) map.wrap_u = map.wrap_v = Wrap::clamp;
    // The options count v upwards.
    const vec3 scale = mtl_color(options.scale), offset = mtl_color(options.origin_offset);
    if (!std::isfinite(dot(scale, offset))) return;
    map.u_row = {scale.x, 0, offset.x};
    map.v_row = {0, scale.y, 1 - scale.y - offset.y};
  }

  /// Beside a map, exporters leave the value out or write 0, and mean the map as it is.
  float factor(double value, MapSlot slot) const { return has_map(slot) && value == 0 ? 1 : float(value); }
  vec3 color_factor(const double* values, MapSlot slot) const {
    return has_map(slot) && mtl_color(values) == vec3(0) ? vec3(1) : mtl_color(values);
  }

  bool is_physical() const {
    return mtl_.has("Pr") || mtl_.has("Pm") || mtl_.has("map_Pr") || mtl_.has("map_Pm");
  }

  void read_phong_terms() {
    const Material neutral;
    set_map(MapSlot::base_color, values_.diffuse_texname, values_.diffuse_texopt);
    set_map(MapSlot::specular_color, values_.specular_texname, values_.specular_texopt);
    PhongTerms& phong = material_.phong;
    phong.given = true;
    phong.diffuse = mtl_.has("Kd")                 ? color_factor(values_.diffuse, MapSlot::base_color)
                    : has_map(MapSlot::base_color) ? vec3(1)
                                                   : neutral.base_color;
    phong.specular = color_factor(values_.specular, MapSlot::specular_color);
    phong.exponent = values_.shininess;
    derive_from_phong(material_);

    const bool has_highlight = illum_ >= 2;
    if (is_physical() || mtl_.from_blender || !has_highlight) keep_diffuse_color();
    if (is_physical() && !mtl_.has("Ks")) material_.specular = 1;
    if (!is_physical() && !has_highlight) material_.specular = 0;
    if (!mtl_.has("Ns")) material_.roughness = neutral.roughness;
    if (mtl_.has("map_Ns") && !mtl_.from_blender) {
      constexpr float largest_exponent = 1000;
      set_map(MapSlot::roughness, values_.specular_highlight_texname, values_.specular_highlight_texopt,
              Kind::exponent, phong.exponent > 1 ? phong.exponent : largest_exponent);
      material_.roughness = 1;
    }
  }

  void keep_diffuse_color() {
    material_.base_color = material_.phong.diffuse;
    material_.metallic = 0;
  }

  /// Blender packs its physical material into the classic keys, and says so in the file's first line.
  void undo_blender_export() {
    if (mtl_.has("Ns")) material_.roughness = 1 - std::sqrt(std::clamp(values_.shininess / 1000, 0.0, 1.0));
    set_map(MapSlot::roughness, values_.specular_highlight_texname, values_.specular_highlight_texopt,
            Kind::grey);
    set_map(MapSlot::metallic, values_.reflection_texname, values_.reflection_texopt, Kind::grey);
    if (illum_ == 3 || illum_ == 6) material_.metallic = values_.ambient[0];
    if (has_map(MapSlot::roughness)) material_.roughness = 1;
    if (has_map(MapSlot::metallic)) material_.metallic = 1;
    if (values_.ior > 1) material_.ior = values_.ior;
    if (is_physical()) material_.transmission = values_.transmittance[0];
  }

  void read_mirror() {
    float share = !mtl_.from_blender && !is_physical() && (illum_ == 3 || illum_ == 5 || illum_ == 8) ? 1 : 0;
    if (const auto given = values_.unknown_parameter.find("Nr"); given != values_.unknown_parameter.end()) {
      const std::string& text = given->second;
      std::from_chars(text.data() + text.starts_with('+'), text.data() + text.size(), share);
    }
    material_.mirror = material_.phong.specular * share;
    if (share > 0 && !mtl_.from_blender) keep_diffuse_color();
  }

  bool is_glass() const {
    if (mtl_.has("map_d") || (mtl_.from_blender && illum_ != 7)) return false;
    if (illum_ == 6 || illum_ == 7) return true;
    // Maya marks every material as model 4, so these two need another sign of glass.
    const bool refracts =
        values_.ior > 1 && max_component(material_.phong.specular) > 0 && !mtl_.has("map_Kd");
    return (illum_ == 4 || illum_ == 9) && (values_.dissolve < 1 || refracts);
  }

  void read_glass_and_opacity() {
    if (is_glass()) return make_glass();
    set_map(MapSlot::alpha, values_.alpha_texname, values_.alpha_texopt, Kind::opacity);
    // Exporters disagree on which way Tr runs, and nobody exports a surface so that it is never seen.
    material_.alpha = values_.dissolve > 0 ? values_.dissolve : 1;
    if (values_.dissolve <= 0 && mtl_.has("d") && !has_map(MapSlot::alpha))
      builder_.warn(fmt::format("material \"{}\" has \"d 0\", which would hide it; it is shown opaque",
                                material_.name));
    if (material_.alpha < 1 || has_map(MapSlot::alpha)) material_.alpha_mode = AlphaMode::blend;
    if (!has_map(MapSlot::alpha)) material_.map(MapSlot::alpha) = material_.map(MapSlot::base_color);
  }

  void make_glass() {
    // Only the hue of Tf counts: some files give the light that passes, and others the light that does not.
    const vec3 filter = mtl_color(values_.transmittance);
    const vec3 tint = max_component(filter) > 0 ? filter / max_component(filter) : vec3(1);
    material_.thin_walled = illum_ == 4 || illum_ == 9;
    material_.transmission = material_.thin_walled && values_.dissolve < 1 ? 1 - values_.dissolve : 1;
    material_.base_color = mix(material_.phong.diffuse, tint, material_.transmission);
    if (values_.ior > 1 || (mtl_.has("Ni") && !material_.thin_walled)) material_.ior = values_.ior;
    material_.metallic = material_.roughness = 0;
    material_.specular = 1;
    material_.specular_color = vec3(1);
  }

  void read_physical_keys() {
    set_map(MapSlot::roughness, values_.roughness_texname, values_.roughness_texopt, Kind::grey);
    set_map(MapSlot::metallic, values_.metallic_texname, values_.metallic_texopt, Kind::grey);
    set_map(MapSlot::sheen_color, values_.sheen_texname, values_.sheen_texopt);
    if (mtl_.has("Pr") || mtl_.has("map_Pr"))
      material_.roughness = factor(values_.roughness, MapSlot::roughness);
    if (mtl_.has("Pm") || mtl_.has("map_Pm"))
      material_.metallic = factor(values_.metallic, MapSlot::metallic);
    if (is_physical() && values_.ior > 1) material_.ior = values_.ior;
    material_.sheen_color = vec3(factor(values_.sheen, MapSlot::sheen_color));
    material_.clearcoat = values_.clearcoat_thickness;
    material_.clearcoat_roughness = values_.clearcoat_roughness;
    material_.anisotropy = values_.anisotropy;
    material_.anisotropy_rotation = values_.anisotropy_rotation * 360;
  }

  void read_relief() {
    if (mtl_.has("norm"))
      set_map(MapSlot::normal, values_.normal_texname, values_.normal_texopt);
    else
      set_map(MapSlot::normal, values_.bump_texname, values_.bump_texopt, Kind::bump);
    if (has_map(MapSlot::normal))
      material_.normal_scale =
          (mtl_.has("norm") ? values_.normal_texopt : values_.bump_texopt).bump_multiplier;
  }

  void warn_of_unread_maps() {
    const auto warn = [&](std::string_view key) {
      builder_.warn(fmt::format("the maps that materials name with \"{}\" are ignored", key));
    };
    // Ambient light is traced, and its map only repeats the colour map where there is one.
    for (const std::string& key : mtl_.unread)
      if (key != "map_ka" || !mtl_.has("map_Kd")) warn(key);
    if (mtl_.has("refl") && !mtl_.from_blender) warn("refl");
    if (mtl_.has("norm") && mtl_.has("bump") && values_.normal_texname != values_.bump_texname)
      builder_.warn("a bump map is ignored where a material has a normal map too");
  }

  const MtlMaterial& mtl_;
  const tinyobj::material_t& values_;
  ModelBuilder& builder_;
  int illum_;
  Material material_;
};

}  // namespace

Material convert_mtl_material(const MtlMaterial& mtl, ModelBuilder& builder) {
  return MtlConverter(mtl, builder).convert();
}

}  // namespace raykiln::obj
