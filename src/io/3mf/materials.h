#pragma once

#include <array>

#include "io/3mf/package.h"
#include "io/3mf/property_blend.h"
#include "io/model/model_builder.h"

namespace raykiln::threemf {

/// How one triangle looks.
struct Appearance {
  uint32_t material = absent;  ///< If absent, that of the object that it is placed as.
  std::array<vec3, 3> colors{vec3(1), vec3(1), vec3(1)};
  std::array<vec2, 3> uvs{vec2(0), vec2(0), vec2(0)};
};

/// Turns 3MF's properties and a slicer's filaments into the model's materials, each once.
class MaterialMaker {
 public:
  /// `package` must last until the model is finished.
  MaterialMaker(const Package& package, ModelBuilder& builder) : package_(package), builder_(builder) {}

  Appearance of_triangle(const ModelPart& part, const Properties& properties);
  /// A material that needs neither vertex colours nor UVs. May be `absent`.
  uint32_t of_object(const ModelPart& part, const Properties& properties);
  /// Counted from 1. `absent` if the project gives it no colour.
  uint32_t of_filament(uint32_t filament);

 private:
  using Corners = std::array<CornerProperty, 3>;

  struct Texture {
    SharedImage image;
    const std::string* bytes = nullptr;
    std::optional<bool> is_opaque;
    size_t pixels = 0;  ///< Known along with `is_opaque`.
  };

  std::optional<Corners> find_corners(const ModelPart& part, const Properties& properties);
  Texture& texture(const TextureResource& resource);
  bool is_opaque(Texture& texture);
  SharedImage image_for(Corners& corners);
  SharedImage blended_image(const CornerProperty& property);
  uint32_t material_for(const ModelPart& part, const CornerProperty& property, const SharedImage& image);
  void add_display_maps(const ModelPart& part, const DisplayProperties& display, Material& material);
  uint32_t add(Material material);

  const Package& package_;
  ModelBuilder& builder_;
  std::map<const TextureResource*, Texture*> texture_of_resource_;
  std::map<std::string, Texture> textures_;
  std::map<std::pair<const Texture*, std::array<float, 10>>, SharedImage> blended_images_;
  size_t blended_pixels_ = 0;
  std::map<std::tuple<std::array<float, 4>, std::string_view, const void*, const void*, const void*>,
           uint32_t>
      materials_;
  std::map<std::tuple<uint32_t, float, float>, uint32_t> point_materials_;
  std::map<uint32_t, uint32_t> filaments_;
};

}  // namespace raykiln::threemf
