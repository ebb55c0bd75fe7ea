#pragma once

#include <span>

#include "scene/mesh.h"

// Faces as OBJ and PLY store them: of any size, with separate indices for each attribute.
namespace raykiln {

struct VertexPool {
  std::vector<dvec3> positions;
  std::vector<vec4> colors;  ///< Linear. Empty, or one for each position.
  std::vector<vec2> uvs;
  std::vector<vec3> normals;
};

struct PolygonCorner {
  static constexpr uint32_t none = ~0u;
  uint32_t position = 0, uv = none, normal = none;

  bool operator==(const PolygonCorner&) const = default;
};

/// Faces that share a material and a smoothing group.
struct PolygonRun {
  std::span<const uint32_t> sizes;
  std::span<PolygonCorner> corners;
  uint32_t slot = 0;
  uint32_t smoothing_group = 0;  ///< 0 is flat.
};

/// Gives corners without a normal the mean of the faces that meet there in the same smoothing group.
void add_smooth_normals(VertexPool& pool, std::span<const PolygonRun> runs);

/// Makes meshes from one pool. They share an origin, so that no cracks open between them.
class PolygonMesher {
 public:
  /// With `keeps_polygons`, meshes also get their `polygons` and `sources`.
  PolygonMesher(const VertexPool& pool, bool keeps_polygons);

  Mesh build(std::span<const PolygonRun> runs);
  dmat4 transform() const;

 private:
  struct Vertex {
    PolygonCorner corner;
    uint32_t older;  ///< The previous vertex at the same position.
  };

  uint32_t vertex_for(const PolygonCorner& corner);
  void fill_attributes(Mesh& mesh) const;

  const VertexPool& pool_;
  bool keeps_polygons_;
  dvec3 origin_;
  std::vector<uint32_t> newest_;  ///< For each position, its last vertex in the mesh being built.
  std::vector<Vertex> vertices_;
};

}  // namespace raykiln
