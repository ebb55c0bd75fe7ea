#pragma once

#include "models/model_checks.h"

namespace raykiln {

/// The same records as a binary file of that version, with deflated arrays.
std::string binary_fbx(std::string_view text, uint32_t version);

enum class FbxForm { text, binary, wide_binary };

/// Writes an FBX file in metres, which starts with one node of one triangle: (0, 0, 0), (1, 0, 0), (0, 1, 0).
class FbxTest : public ModelTest {
 protected:
  FbxTest();

  /// `properties` are as in "Lcl Translation=1,2,3; InheritType=2". Returns the new object's id.
  int add(std::string_view kind, std::string_view name, std::string_view subkind,
          std::string_view properties = "", std::string_view records = "");
  void set(int id, std::string_view properties);
  /// To an object, or to a property of it.
  void link(int source, int destination, std::string_view property = "");
  /// A material on the triangle's node.
  int add_material(std::string_view properties, std::string_view shading = "phong");
  /// A picture of one texel, in a file beside the model.
  int add_map(int material, std::string_view property, u8vec4 texel);
  /// A camera's or light's node.
  int add_attribute(std::string_view subkind, std::string_view properties,
                    std::string_view node_properties = "");
  /// From one value to the other in a second, in the only take. `keys` are the curve's further records.
  void animate(int id, std::string_view property, double from, double to, std::string_view keys = "");

  std::string bytes(FbxForm form = FbxForm::binary) const;
  Scene scene_at(double time = 0, FbxForm form = FbxForm::binary) const {
    return load_at(time, "model.fbx", bytes(form));
  }
  Model model() const { return load("model.fbx", bytes()); }

  std::string creator = "FBX SDK/FBX Plugins version 2020.2", settings = "UnitScaleFactor=100";
  static constexpr std::string_view blender = "Blender (stable FBX IO) - 3.4.1 - 4.37.1";
  int node = 0, mesh = 0;

 private:
  struct Entry {
    std::string head, properties, records;
  };
  std::vector<Entry> entries_;
  std::string links_;
  int layer_ = 0;
};

}  // namespace raykiln
