#pragma once

#include "io/3mf/materials.h"

namespace raykiln::threemf {

/// A mesh, and for each of its slots a material, or `absent` for that of the object that it is placed as.
struct MadeMesh {
  std::shared_ptr<Mesh> mesh;
  std::vector<uint32_t> materials;
};

/// Makes meshes from ranges of one object's triangles. Vertices split where their colours or UVs differ.
class MeshMaker {
 public:
  /// Without `splits_painted`, a painted triangle stays whole, in the filament that covers most of it.
  MeshMaker(const ModelPart& part, const ObjectResource& object, MaterialMaker& materials,
            ModelBuilder& builder, bool splits_painted);

  MadeMesh make(size_t first, size_t end);
  /// From the meshes' space to the object's.
  dmat4 transform() const;

 private:
  struct Vertex {
    uint32_t position, older;  ///< The previous vertex at the same position.
    vec3 color;
    vec2 uv;
  };

  uint32_t vertex_for(uint32_t position, vec3 color, vec2 uv);
  void add_triangle(uvec3 vertices, uint32_t material);
  bool add_painted(uvec3 corners, std::string_view code, Appearance& appearance);
  void finish_mesh();

  const ModelPart& part_;
  const ObjectResource& object_;
  MaterialMaker& materials_;
  ModelBuilder& builder_;
  bool splits_painted_;
  dvec3 origin_;
  std::vector<uint32_t> newest_;  ///< For each position, its last vertex in the mesh being made.
  std::vector<Vertex> vertices_;
  std::map<uint32_t, uint32_t> slots_;  ///< By material.
  MadeMesh made_;
};

}  // namespace raykiln::threemf
