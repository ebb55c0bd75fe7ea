#pragma once

#include <optional>

#include "io/model/model_builder.h"

namespace raykiln::dcc {

/// An image, and where it lies on a mesh.
struct Texture {
  TextureMap map;
  std::string uv_set;  ///< By name.

  /// Scales, turns by radians and moves UVs whose v counts upwards.
  void set_transform(dvec2 scale, double angle, dvec2 offset);
};

/// A material of the model, and the names of the two UV sets that its maps read.
struct MaterialRef {
  uint32_t index = 0;
  std::vector<std::string> uv_sets;
};

/// A material while a reader gives it maps. In a modeller, a map takes the place of the value beside it.
class MappedMaterial : public Material {
 public:
  MappedMaterial(std::string material_name, ModelBuilder& builder)
      : Material{.name = std::move(material_name)}, builder_(builder) {}

  /// Returns whether there is a texture.
  bool set_map(MapSlot slot, const std::optional<Texture>& texture,
               std::optional<ImageConversion::Kind> conversion = {});
  bool has_map(MapSlot slot) const { return map(slot).image != nullptr; }

  /// From the texture if there is one, and otherwise `opacity`, which `color_alpha` multiplies by the alpha
  /// channel of the base colour's map.
  void set_opacity(const std::optional<Texture>& texture, double opacity, bool color_alpha);

  MaterialRef add_to_model();

 private:
  ModelBuilder& builder_;
  std::vector<std::string> uv_sets_;
};

}  // namespace raykiln::dcc
