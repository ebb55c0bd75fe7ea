#pragma once

#include <optional>

#include "scene/mesh.h"

namespace raykiln {

/// What is painted on a surface, in the order of Cage::paint.
enum class FaceVaryingKind { first_uv, second_uv, color };
inline constexpr size_t paint_kinds = 3;
inline constexpr int values_in(FaceVaryingKind kind) { return kind == FaceVaryingKind::color ? 4 : 2; }

/// A mesh's faces, joined at their shared points: the control mesh of a subdivision surface.
struct Cage {
  /// Values at the corners. Corners at one point that differ in value make a seam.
  struct FaceVarying {
    std::vector<float> values;  ///< Empty if the mesh has none.
    std::vector<int> corners;
  };

  std::vector<vec3> points;
  std::vector<uint32_t> numbers;   ///< What the scene file calls each point. They rise.
  std::vector<uint32_t> vertices;  ///< A vertex of the mesh at each point.
  std::vector<int> sizes, corners;
  std::vector<uint32_t> slots;  ///< For each face.
  std::array<FaceVarying, paint_kinds> paint;
  std::vector<Crease> creases;  ///< Between points.

  std::optional<uint32_t> find_point(uint32_t number) const;

  /// Calls `visit(first_corner, size)`.
  template <class Visit>
  void for_each_face(const Visit& visit) const {
    size_t first = 0;
    for (const int size : sizes) {
      visit(first, size_t(size));
      first += size;
    }
  }
};

/// From the mesh's polygons or, if it has none or `triangles_only`, from its triangles. Unless the file says
/// which vertices are one point, those at the same place are welded. Edges whose faces meet at more than
/// `crease_angle` degrees become sharp.
Cage make_cage(const Mesh& mesh, bool triangles_only, float crease_angle);

}  // namespace raykiln
