#pragma once

#include <map>
#include <set>

#include "io/archive/archive_reader.h"
#include "scene/material.h"

// One .model part as the file has it, but in millimetres. References between resources are not checked yet.
namespace raykiln::threemf {

inline constexpr uint32_t absent = ~0u;

/// A property group, and for each corner of a triangle an index into it.
struct Properties {
  uint32_t group = absent;
  uvec3 indices{0};

  bool operator==(const Properties&) const = default;
};

/// A <component> or a build's <item>.
struct Placement {
  std::string part;  ///< Empty for the same one.
  uint32_t object = 0;
  dmat4 transform{1};
};

struct ObjectResource {
  std::string name;
  bool is_other = false;     ///< Its type says that it is not to be built.
  bool is_modifier = false;  ///< It only changes Cura's settings within it.
  Properties properties;
  std::vector<dvec3> positions;
  std::vector<uvec3> triangles;                 ///< Their indices are in range.
  std::vector<Properties> triangle_properties;  ///< May be shorter than `triangles`.
  std::map<size_t, std::string> paint;          ///< By triangle. See painting.h.
  std::vector<Placement> components;
};

struct PropertyGroup {
  enum class Kind { base_materials, colors, texture_coordinates, composites, layers };

  Kind kind = Kind::colors;
  uint32_t display = absent;  ///< Its display properties.
  uint32_t source = absent;   ///< The texture of coordinates, or the base materials of composites.
  std::vector<std::string> names;
  std::vector<vec4> colors;  ///< Linear.
  std::vector<vec2> uvs;
  std::vector<uint32_t> members;                     ///< Indices of base materials, or each layer's group.
  std::vector<bool> multiplies;                      ///< For each layer after the first. Otherwise it mixes.
  std::vector<std::vector<double>> shares;           ///< For each composite, of each member.
  std::vector<std::vector<uint32_t>> layer_indices;  ///< For each <multi>, into each layer's group.
};

struct TextureResource {
  std::string part;
  TextureMap sampling;
  bool ends_at_edges = false;  ///< Its tile style is "none".
};

struct DisplayProperties {
  std::vector<Material> entries;  ///< For a group's entries. Their base colours are factors.
  bool is_specular = false;       ///< The two textures are specular colour and glossiness.
  uint32_t metallic_texture = absent, roughness_texture = absent;
};

struct ModelPart {
  std::map<uint32_t, ObjectResource> objects;
  std::map<uint32_t, PropertyGroup> groups;
  std::map<uint32_t, TextureResource> textures;
  std::map<uint32_t, DisplayProperties> displays;
  std::vector<Placement> build;
  std::set<std::string> warnings;
};

/// Parses the archive's current file.
ModelPart parse_model_part(ArchiveReader& file);

}  // namespace raykiln::threemf
