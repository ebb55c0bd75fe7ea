#include "io/collada/materials.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "core/text.h"
#include "io/input_file.h"
#include "io/model/encodings.h"
#include "io/model/phong.h"

namespace raykiln::collada {
namespace {

std::string decode_hex(std::string_view text) {
  std::string digits(text), bytes;
  std::erase_if(digits, [](uint8_t letter) { return letter <= ' '; });
  for (size_t i = 0; i + 1 < digits.size(); i += 2) {
    uint8_t byte = 0;
    if (std::from_chars(&digits[i], &digits[i] + 2, byte, 16).ptr != &digits[i] + 2)
      throw Error("an embedded texture is not valid hexadecimal");
    bytes += char(byte);
  }
  return bytes;
}

Wrap wrap_named(std::string_view name) {
  return name == "CLAMP" || name == "BORDER" ? Wrap::clamp
         : name.starts_with("MIRROR")        ? Wrap::mirror
                                             : Wrap::repeat;
}

/// Reads the profile_COMMON of one material's effect.
class EffectReader {
 public:
  EffectReader(Element element, Materials& materials, const Document& document, dcc::SceneGraph& graph)
      : materials_(materials),
        document_(document),
        graph_(graph),
        instance_(element.child("instance_effect")),
        effect_(document.follow(instance_, "url", "effect")),
        profile_(effect_.child("profile_COMMON")),
        technique_(profile_.child("technique")),
        material_(label_of(element), graph.builder) {
    for (const char* name : {"phong", "blinn", "lambert", "constant"})
      if (!shader_) shader_ = technique_.child(name);
  }

  dcc::MaterialRef read() {
    if (effect_ && !shader_)
      graph_.warn_of("materials that have only shader programs are plain", material_.name);
    material_.base_color = term(MapSlot::base_color, "diffuse", material_.base_color);
    material_.emission = term(MapSlot::emission, "emission", vec3(0));
    if (name_of(shader_) == "constant") {
      read_constant();
    } else if (document_.is_from_modern_blender()) {
      // It writes every material as Lambert's, with the metal as its reflectivity.
      material_.metallic = number("reflectivity", 0);
      material_.ior = number("index_of_refraction", material_.ior);
    } else if (shader_) {
      read_highlight();
    }
    for (const Element owner : {technique_, profile_, effect_})
      if (!material_.has_map(MapSlot::normal))
        material_.set_map(MapSlot::normal, texture(find_extra(owner, "bump")), ImageConversion::Kind::bump);
    if (find_extra(technique_, "displacement").child("texture") ||
        shader_.child("reflective").child("texture"))
      graph_.warn_of("displacement and reflection maps are left out, in", material_.name);
    read_opacity();
    return material_.add_to_model();
  }

 private:
  /// A <newparam>, or the <setparam> that overrides it.
  Element parameter(std::string_view sid) const {
    for (const Element setting : instance_.children("setparam"))
      if (attribute(setting, "ref") == sid) return setting;
    for (const Element scope : {technique_, profile_, effect_})
      if (const Element found = document_.find_sid(scope, sid)) return found;
    return {};
  }

  std::vector<double> numbers(const char* name) const {
    Element holder = shader_.child(name);
    if (const Element reference = holder.child("param")) holder = parameter(attribute(reference, "ref"));
    for (const char* type : {"color", "float", "float3", "float4"})
      if (const Element value = holder.child(type)) return document_.numbers(value);
    return {};
  }

  float number(const char* name, float absent) const {
    const std::vector<double> values = numbers(name);
    return values.empty() ? absent : float(values[0]);
  }

  vec4 color(const char* name, vec4 absent) const {
    const std::vector<double> values = numbers(name);
    if (values.empty()) return absent;
    return values.size() < 3 ? vec4(vec3(float(values[0])), 1)
                             : vec4(values[0], values[1], values[2], values.size() > 3 ? values[3] : 1);
  }

  vec3 term(MapSlot slot, const char* name, vec3 absent) {
    return material_.set_map(slot, texture(shader_.child(name))) ? vec3(1)
                                                                 : vec3(color(name, vec4(absent, 1)));
  }

  std::optional<dcc::Texture> texture(Element holder) {
    const Element element = holder.child("texture");
    if (!element) return {};
    // The way leads through a sampler and a surface, but many exporters name the image itself.
    std::string_view reference = attribute(element, "texture");
    const Element sampler = parameter(reference).child("sampler2D");
    if (const Element instance = sampler.child("instance_image"))
      reference = attribute(instance, "url");
    else if (sampler)
      reference = text_of(sampler.child("source"));
    if (const Element surface = parameter(reference).child("surface"))
      reference = text_of(surface.child("init_from"));

    dcc::Texture result;
    result.map.image = materials_.image(reference);
    result.uv_set = attribute(element, "texcoord");
    if (!result.map.image) return {};
    const auto extra = [&](const char* name, double absent) {
      return document_.number(find_extra(element, name), absent);
    };
    result.map.wrap_u =
        extra("mirrorU", 0) != 0 ? Wrap::mirror : wrap_named(text_of(sampler.child("wrap_s")));
    result.map.wrap_v =
        extra("mirrorV", 0) != 0 ? Wrap::mirror : wrap_named(text_of(sampler.child("wrap_t")));
    result.map.nearest = text_of(sampler.child("magfilter")) == "NEAREST";
    result.set_transform({extra("repeatU", 1), extra("repeatV", 1)}, glm::radians(extra("rotateUV", 0)),
                         {extra("offsetU", 0), extra("offsetV", 0)});
    return result;
  }

  void read_constant() {
    material_.unlit = true;
    // Scanners put their texture in either.
    if (material_.has_map(MapSlot::base_color) || !shader_.child("emission")) return;
    material_.base_color = std::exchange(material_.emission, vec3(0));
    material_.map(MapSlot::base_color) = std::exchange(material_.map(MapSlot::emission), {});
  }

  void read_highlight() {
    const vec3 highlight =
        name_of(shader_) == "lambert" ? vec3(0) : term(MapSlot::specular_color, "specular", vec3(0));
    material_.phong = {true, material_.base_color, highlight, number("shininess", 20)};
    derive_from_phong(material_);
    if (material_.set_map(MapSlot::roughness, texture(shader_.child("shininess")),
                          ImageConversion::Kind::glossiness))
      material_.roughness = 1;
    if (max_component(color("reflective", vec4(0))) * number("reflectivity", 0) > 0)
      graph_.warn_of("the added reflection of Phong materials is left out, in", material_.name);
  }

  void read_opacity() {
    const Element transparent = shader_.child("transparent");
    const std::string_view mode = attribute(transparent, "opaque");
    const vec4 filter = color("transparent", vec4(1, 1, 1, transparent ? 1 : color("diffuse", vec4(1)).w));
    const float amount = (mode.starts_with("RGB") ? luminance(filter) : filter.w) * number("transparency", 1);
    const float opacity = mode.ends_with("ZERO") ? 1 - amount : amount;
    // Exporters disagree on which way opacity runs, and nobody exports a surface so that it is never seen.
    material_.set_opacity(texture(transparent), opacity > 1e-4f && opacity < 0.9999f ? opacity : 1, true);
  }

  Materials& materials_;
  const Document& document_;
  dcc::SceneGraph& graph_;
  Element instance_, effect_, profile_, technique_, shader_;
  dcc::MappedMaterial material_;
};

}  // namespace

const dcc::MaterialRef& Materials::of(Element material) {
  const auto [known, is_new] = materials_.try_emplace(material);
  if (is_new) {
    graph_.budget.spend(sizeof(Material) / sizeof(float));
    known->second = EffectReader(material, *this, document_, graph_).read();
  }
  return known->second;
}

SharedImage Materials::image(std::string_view url) {
  const Element element = document_.find("image", url), source = element.child("init_from");
  SharedImage& known = images_[element];
  if (known) return known;
  if (const Element data = element.child("data") ? element.child("data") : source.child("hex"))
    return known = graph_.builder.images.embedded(label_of(element),
                                                  [data] { return decode_hex(text_of(data)); });

  std::string_view reference = text_of(source.child("ref") ? source.child("ref") : source);
  if (reference.empty()) {
    graph_.warn_of("textures that name no file are left out", unicode_name(url));
    return nullptr;
  }
  if (lowercase(reference.substr(0, 7)) == "file://") reference.remove_prefix(7);
  // It should be a URI, but is often a plain path.
  const Path folder = graph_.builder.path().parent_path();
  const bool is_plain = graph_.builder.finder.find(folder, reference).has_value();
  return known = graph_.builder.images.file(folder,
                                            is_plain ? std::string(reference) : percent_decoded(reference));
}

}  // namespace raykiln::collada
