#pragma once

#include "io/dcc/mapped_material.h"
#include "io/dcc/scene_graph.h"
#include "io/fbx/document.h"

namespace raykiln::fbx {

/// Finds the images of Texture and LayeredTexture entities, within the file or beside it.
class TextureReader {
 public:
  TextureReader(const Document& document, dcc::SceneGraph& graph);

  /// Empty, with a warning, if no image lies behind it.
  const std::optional<dcc::Texture>& read(const Entity& texture) { return read(texture, 0); }

 private:
  const std::optional<dcc::Texture>& read(const Entity& texture, int depth);
  std::optional<dcc::Texture> read_first_input(const Entity& texture, int depth);
  SharedImage image_of(const Entity& texture);
  SharedImage embedded_image(const Entity& video, std::string_view name);
  void read_placement(const Entity& entity, dcc::Texture& texture) const;

  const Document& document_;
  dcc::SceneGraph& graph_;
  std::unordered_map<std::string_view, const Entity*>
      videos_;  ///< Those with contents, by their files' names.
  std::unordered_map<const Entity*, SharedImage> embedded_;
  std::unordered_map<const Entity*, std::optional<dcc::Texture>> textures_;
};

inline bool is_texture(const Entity& entity) {
  return entity.kind == "Texture" || entity.kind == "LayeredTexture";
}

}  // namespace raykiln::fbx
