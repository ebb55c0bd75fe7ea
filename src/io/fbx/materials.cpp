#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "io/fbx/shader_inputs.h"
#include "io/input_file.h"
#include "io/model/phong.h"

namespace raykiln::fbx {
namespace {

/// FBX's own Lambert and Phong materials.
class ClassicMaterialReader {
 public:
  ClassicMaterialReader(const Entity& entity, ShaderInputs& inputs, dcc::MappedMaterial& material,
                        dcc::SceneGraph& graph)
      : entity_(entity),
        properties_(entity.properties),
        inputs_(inputs),
        material_(material),
        graph_(graph) {}

  void read(bool is_principled) {
    is_principled_ = is_principled;
    material_.base_color = term(MapSlot::base_color, "Diffuse", Material().base_color,
                                {".diffusecolor", ".diffuse", "diffusetexture", "texmapdiffuse"});
    material_.emission = term(MapSlot::emission, "Emissive", vec3(0), {".emissivecolor", ".emissive"});
    if (!material_.has_map(MapSlot::emission) &&
        material_.set_map(MapSlot::emission, inputs_.texture({".emissivefactor"}))) {
      const vec3 tint = properties_.vector("EmissiveColor");
      material_.emission = tint == vec3(0) ? vec3(1) : tint;
    }
    if (is_principled)
      read_principled();
    else
      read_highlight();
    if (material_.set_map(MapSlot::metallic, inputs_.texture({".reflectionfactor"}), Kind::grey))
      material_.metallic = 1;
    if (material_.set_map(MapSlot::normal,
                          inputs_.texture({".normalmap", ".bump", "normaltexture", "texmapbump"}),
                          Kind::bump))
      material_.normal_scale = float(properties_.number("BumpFactor", 1));
    material_.set_opacity(inputs_.texture({".transparentcolor", ".transparencyfactor", "texmapopacity"}),
                          opacity(), true);
  }

 private:
  using Kind = ImageConversion::Kind;

  /// A colour or its map, times a factor.
  vec3 term(MapSlot slot, const std::string& name, vec3 absent, ShaderInputs::Names maps) {
    const auto factor = float(properties_.number(name + "Factor", 1));
    // Beside a map, many exporters leave the factor at 0.
    if (material_.set_map(slot, inputs_.texture(maps)))
      return vec3(factor > 0 || is_principled_ ? factor : 1);
    // Some write only the product, under the bare name.
    if (!properties_.has_own(name + "Color") && properties_.has_own(name)) return properties_.vector(name);
    return vec3(properties_.vector(name + "Color", absent)) * factor;
  }

  double shininess() const {
    const bool is_bare = properties_.has_own("Shininess") && !properties_.has_own("ShininessExponent");
    return is_bare ? properties_.number("Shininess") : properties_.number("ShininessExponent", 20);
  }

  void read_highlight() {
    const bool is_matte = lowercase(entity_["ShadingModel"].text()) == "lambert";
    const vec3 highlight = is_matte ? vec3(0)
                                    : term(MapSlot::specular_color, "Specular", vec3(0.2f),
                                           {".specularcolor", ".specularfactor", "speculartexture"});
    material_.phong = {true, material_.base_color, highlight, float(shininess())};
    derive_from_phong(material_);
    if (is_matte) return;
    if (material_.set_map(MapSlot::roughness, inputs_.texture({".shininessexponent", ".shininess"}),
                          Kind::glossiness))
      material_.roughness = 1;
    if (max_component(properties_.vector("ReflectionColor")) * properties_.number("ReflectionFactor", 1) > 0)
      graph_.warn_of("the added reflection of Phong materials is left out, in", material_.name);
  }

  /// Blender packs its Principled BSDF into the Phong properties.
  void read_principled() {
    material_.metallic = float(properties_.number("ReflectionFactor"));
    material_.roughness = material_.set_map(MapSlot::roughness,
                                            inputs_.texture({".shininessexponent", ".shininess"}), Kind::grey)
                              ? 1
                              : float(1 - std::sqrt(std::max(shininess(), 0.0)) / 10);
    // The factor is half of Blender's level, whose default of 0.5 is a reflectance of 4%.
    const bool is_mapped =
        material_.set_map(MapSlot::specular, inputs_.texture({".specularfactor"}), Kind::grey);
    const float level = is_mapped ? 2 : 4 * float(properties_.number("SpecularFactor", 0.25));
    material_.specular = std::min(level, 1.0f);
    material_.specular_color = vec3(std::max(level, 1.0f));
    if (material_.has_map(MapSlot::emission) && !material_.is_emissive())
      material_.map(MapSlot::emission) = {};
  }

  double opacity() const {
    const double factor = properties_.number("TransparencyFactor");
    if (is_principled_) return 1 - factor;
    const dvec3 color = properties_.vector("TransparentColor", dvec3(1));
    const double opacity = properties_.has_own("Opacity") ? properties_.number("Opacity")
                                                          : 1 - factor * (color.x + color.y + color.z) / 3;
    // Exporters disagree on which way opacity runs, and nobody exports a surface so that it is never seen.
    return opacity > 0 ? opacity : 1;
  }

  const Entity& entity_;
  const Properties& properties_;
  ShaderInputs& inputs_;
  dcc::MappedMaterial& material_;
  dcc::SceneGraph& graph_;
  bool is_principled_ = false;
};

}  // namespace

dcc::MaterialRef read_material(const Entity& entity, const Document& document, TextureReader& textures,
                               dcc::SceneGraph& graph) {
  graph.budget.spend(sizeof(Material) / sizeof(float));
  ShaderInputs inputs(entity, textures);
  dcc::MappedMaterial material(entity.name, graph.builder);
  if (is_physical_shader(inputs)) {
    read_physical_shader(inputs, material, document, graph);
  } else {
    ClassicMaterialReader(entity, inputs, material, graph).read(document.is_from_modern_blender());
    if (lowercase(entity["ShadingModel"].text()) == "unknown")
      graph.warn_of("shaders of an unknown kind show the plain colours that come with them", entity.name);
  }
  // These stand in for light that path tracing computes.
  inputs.ignore_textures({".ambientcolor", ".ambientfactor", "ao", "ambientocclusion", "globaldiffusecube",
                          "globalspecularcube", "brdflut"});
  for (const std::string_view property : inputs.unread_textures())
    graph.warn_of("textures are not read for the inputs", unicode_name(property));
  return material.add_to_model();
}

}  // namespace raykiln::fbx
