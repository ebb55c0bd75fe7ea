#pragma once

#include "scene/kernel_settings.h"
#include "scene/section_settings.h"
#include "scene/subdivision/cage.h"
#include "scene/subdivision/stencils.h"

namespace raykiln {

struct SubdivisionSettings {
  int levels = 1;
  SubdivisionScheme scheme = SubdivisionScheme::catmull_clark;
  float crease_angle = 180;
  std::shared_ptr<const Texels> height_map;  ///< Null for no displacement.
  float height_scale = 0, height_middle = 0;

  bool operator==(const SubdivisionSettings&) const = default;
};

/// How a device makes the vertices of a subdivided mesh from its cage. The refined surface has points, and a
/// point has a vertex for each side of a crease or seam.
struct Surface {
  struct Vertex {
    uint32_t point;
    uint32_t first_wedge, wedge_count;  ///< The faces whose mean normal is its own.
    uint32_t unused;
  };
  struct FaceVarying {
    Stencils stencils;
    std::vector<uint32_t> vertices;  ///< The value in the last level of each. Empty if the cage has none.
  };

  Cage cage;
  Stencils stencils;
  std::array<FaceVarying, paint_kinds> paint;
  bool has_quads = false;  ///< Each is two triangles in a row: (a, b, c) and (a, c, d).

  VertexLists<uvec2> wedges;   ///< For each point and each of its faces, the next point and the one before.
  std::vector<float> heights;  ///< For each point, how far it moves along its normal. May be empty.
  std::vector<Vertex> vertices;
  /// For each vertex, the next and the one before in one of its faces. Empty unless it needs a tangent.
  std::vector<uvec2> neighbours;

  /// The vertices' positions. The host's twin of kernels/deform/surface.cl, for BVHs and bounds.
  std::vector<vec3> evaluate(std::vector<vec3> cage_points) const;
};

/// The number that `subdivide` would make, or a few more.
double count_subdivided_triangles(const Mesh& mesh, const SubdivisionSettings& settings);

/// The mesh has positions and first UVs, by which the host plans. The device works out the rest from its
/// `surface`. Null if welding leaves no face.
std::shared_ptr<const Mesh> subdivide(const Mesh& mesh, const SubdivisionSettings& settings);

}  // namespace raykiln
