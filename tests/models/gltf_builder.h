#pragma once

#include "models/model_checks.h"

namespace raykiln {

/// Starts from one node with one triangle: (0, 0, 0), (1, 0, 0), (0, 1, 0), which is accessor 0 and view 0.
class GltfTest : public ModelTest {
 protected:
  GltfTest();

  /// Puts `json` at a JSON pointer such as "/nodes/0/scale". A last step of "-" appends.
  void set(const std::string& pointer, const std::string& json);
  void set(const std::string& pointer, int index) { set(pointer, std::to_string(index)); }
  void set_attribute(const std::string& name, int accessor) {
    set("/meshes/0/primitives/0/attributes/" + name, accessor);
  }
  void set_material(const std::string& json);

  int add_view(std::string_view bytes);
  int add_accessor(std::string_view bytes, int component_type, const std::string& type, size_t count);
  int add_floats(const std::vector<float>& values, int components);
  void set_indices(const std::vector<uint16_t>& indices);
  /// Adds an image and a texture, and returns the index of both.
  int add_texture(std::string_view encoded_image);

  std::string glb() const;
  /// The JSON alone, with its buffer at `uri`.
  std::string gltf(const std::string& uri) const;
  Model read(const ModelOptions& options = {}) const {
    return read_model(folder.write("model.glb", glb()), options);
  }
  std::string read_failure() const { return failure("model.glb", glb()); }

  std::string binary;

 private:
  std::string json_;
  int views_ = 0, accessors_ = 0, textures_ = 0;
};

}  // namespace raykiln
