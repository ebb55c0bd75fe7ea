#pragma once

#include "io/fbx/textures.h"

namespace raykiln::fbx {

/// The values and textures of a material, under names that are the same for every program: in lower case,
/// with no underscores, and without what marks a map. So `3dsMax|Parameters|base_color_map` and
/// `Maya|baseColor` are both `basecolor`. The properties of FBX's own Phong model begin with a dot, as in
/// `.diffusecolor`.
class ShaderInputs {
 public:
  /// Alternatives, of which the first that the material has counts.
  using Names = std::initializer_list<std::string_view>;

  ShaderInputs(const Entity& material, TextureReader& textures);

  bool has(Names names) const { return bool(find(names)); }
  float number(Names names, float absent) const { return float(find(names).number(4, absent)); }
  vec3 color(Names names, vec3 absent) const { return Properties::vector_of(find(names), absent); }

  /// Unless it is switched off. A texture that has been asked for is not among the `unread_textures`.
  std::optional<dcc::Texture> texture(Names names);
  void ignore_textures(Names names);
  /// By their properties' names in the file.
  std::vector<std::string_view> unread_textures() const;

 private:
  const Record& find(Names names) const;

  TextureReader& reader_;
  std::map<std::string, const Record*, std::less<>> values_;
  std::map<std::string, Link, std::less<>> textures_;
  std::set<std::string, std::less<>> asked_;
};

/// Whether it is a Stingray PBS, Standard Surface, Arnold, OpenPBR, Physical, PBR or glTF material.
bool is_physical_shader(const ShaderInputs& inputs);
void read_physical_shader(ShaderInputs& inputs, dcc::MappedMaterial& material, const Document& document,
                          dcc::SceneGraph& graph);

dcc::MaterialRef read_material(const Entity& entity, const Document& document, TextureReader& textures,
                               dcc::SceneGraph& graph);

}  // namespace raykiln::fbx
