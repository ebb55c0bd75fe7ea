#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/box.h"
#include "scene/animation.h"
#include "scene/id.h"

namespace raykiln {

/// An edge, or with `from == to` a corner, that stays sharp for `sharpness` levels of subdivision.
struct Crease {
  static constexpr float sharp = 10;  ///< From here up, for all levels.

  uint32_t from = 0, to = 0;
  float sharpness = 0;
};

/// Faces as the file has them, which readers keep only for subdivision.
struct Polygons {
  std::vector<uint32_t> sizes, slots;
  std::vector<uint32_t> corners;  ///< Vertices.
  std::vector<Crease> creases;    ///< Between Mesh::sources.
};

struct Surface;

/// Indexed triangles, counter-clockwise from the front. Positions are finite and indices in range. Every
/// other vertex array is empty, or as long as `positions`.
struct Mesh {
  std::vector<vec3> positions;
  std::vector<vec3> normals;  ///< A zero normal means flat shading.
  /// As in glTF: cross(normal, tangent) * w points up in a normal map. Given where a material needs them.
  std::vector<vec4> tangents;
  std::array<std::vector<vec2>, 2> uvs;  ///< (0, 0) is an image's top left corner.
  std::vector<vec4> colors;              ///< Linear. They multiply base colour and alpha.
  std::vector<uvec3> triangles;
  std::vector<uint32_t> slots;  ///< For each triangle, an index into Object::materials. Empty means all 0.
  Box bounds;

  Polygons polygons;
  std::vector<uint32_t> sources;  ///< Each vertex's number in the file, where that joins the polygons.
  // With either of these the device makes the vertices, and those above are a likely pose for the host.
  std::shared_ptr<const Rig> rig;  ///< Of the cage's points if there is a surface.
  std::shared_ptr<const Surface> surface;

  bool deforms() const { return rig || surface; }
  uint32_t slot_of(size_t triangle) const { return slots.empty() ? 0 : slots[triangle]; }
};

/// A mesh placed in the world. Objects that share a mesh are traced as instances.
struct Object {
  std::string name;
  std::shared_ptr<const Mesh> mesh;
  dmat4 transform{1};               ///< Double, so that a model far from the origin keeps its detail.
  std::vector<uint32_t> materials;  ///< For each slot, an index into the model's or scene's materials.
  bool visible = true;
  bool movable = false;  ///< Has a BVH of its own from the start, and not only once it has moved.
  Pose pose;
  std::shared_ptr<const Attachment> attachment;  ///< Null unless a clip of its model moves it.
  Id id = 0;
  bool spins = true;  ///< Not the ground or a backdrop, which framing leaves out too.

  bool operator==(const Object&) const = default;
};

/// The box around the placed corners of the mesh's box.
WorldBox loose_bounds(const Object& object);

}  // namespace raykiln
