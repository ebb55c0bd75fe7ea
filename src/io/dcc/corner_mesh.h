#pragma once

#include "io/dcc/budget.h"
#include "scene/mesh.h"

namespace raykiln::dcc {

inline constexpr uint32_t no_index = ~0u;

/// An attribute with indices of its own.
template <class T>
struct CornerValues {
  std::vector<T> values;
  std::vector<uint32_t> indices;  ///< For each corner, or for the first ones. Out of range means no value.

  T at(size_t corner, T absent) const {
    return corner < indices.size() && indices[corner] < values.size() ? values[indices[corner]] : absent;
  }
};

/// Polygons of three or more corners, as a modeller keeps them.
struct CornerMesh {
  std::vector<dvec3> points;
  std::vector<uint32_t> sizes, slots;  ///< For each polygon.
  std::vector<uint32_t> corners;       ///< Points, which are in range.
  CornerValues<vec3> normals;
  CornerValues<vec4> colors;                ///< sRGB.
  std::vector<CornerValues<vec2>> uv_sets;  ///< v counts upwards.

  /// Each polygon's first corner, and then the number of corners.
  std::vector<uint32_t> polygon_starts() const;
};

/// Which of a mesh's UV sets a material reads as its first and its second.
using UvChoice = std::array<uint32_t, 2>;

/// Triangulates, and makes one vertex of the corners that agree in everything. `uv_choices` are for the
/// slots. `first_corners` gets a corner of each vertex.
Mesh weld_mesh(const CornerMesh& source, const dvec3& origin, std::span<const UvChoice> uv_choices,
               bool keeps_polygons, std::vector<uint32_t>& first_corners);

/// Gives the corners at one point that are `alike` the same number.
class CornerWelder {
 public:
  explicit CornerWelder(size_t points) : newest_(points, no_index) {}

  /// A new number is the count of those before it.
  template <class Alike>
  uint32_t number(uint32_t point, const Alike& alike) {
    // A short search keeps the hub of a huge fan linear.
    constexpr int longest_search = 32;
    uint32_t at = newest_[point];
    for (int step = 0; at != no_index && step < longest_search; ++step, at = older_[at])
      if (alike(at)) return at;
    older_.push_back(newest_[point]);
    return newest_[point] = uint32_t(older_.size() - 1);
  }

 private:
  std::vector<uint32_t> newest_, older_;
};

}  // namespace raykiln::dcc
