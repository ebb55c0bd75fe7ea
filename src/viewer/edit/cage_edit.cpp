#include "viewer/edit/cage_edit.h"

#include <glm/matrix.hpp>
#include <map>

#include "scene/transforms.h"

namespace raykiln::viewer {
namespace {

/// How an offset of the point moves it in the world.
dmat4 offset_transform(const Object& object, uint32_t point) {
  const Rig* rig = object.mesh->rig.get();
  return rig ? object.transform * blend_joints(*rig, object.pose, point) : object.transform;
}

}  // namespace

std::vector<dvec3> cage_points(const Object& object) {
  const Mesh& mesh = *object.mesh;
  const std::vector<vec3>& plain = mesh.surface->cage.points;
  std::vector<dvec3> places(plain.size());
  for (size_t i = 0; i < places.size(); ++i)
    places[i] = transform_point(object.transform,
                                mesh.rig ? pose_vertex(*mesh.rig, object.pose, i).position : plain[i]);
  for (const auto& [point, offset] : object.pose.offsets)
    places[point] += transform_vector(offset_transform(object, point), offset);
  return places;
}

Numbers moved_cage_point(const Object& object, uint32_t point, std::optional<dvec3> shift) {
  std::map<uint32_t, vec3> offsets;
  for (const VertexOffset& item : object.pose.offsets)
    offsets.try_emplace(item.point, 0).first->second += item.offset;
  const glm::dmat3 to_world(offset_transform(object, point));
  if (!shift)
    offsets.erase(point);
  else if (determinant(to_world) != 0)
    offsets.try_emplace(point, 0).first->second += inverse(to_world) * *shift;
  Numbers numbers;
  for (const auto& [moved, offset] : offsets)
    numbers.insert(numbers.end(),
                   {double(object.mesh->surface->cage.numbers[moved]), shortest_decimal(offset.x),
                    shortest_decimal(offset.y), shortest_decimal(offset.z)});
  return numbers;
}

}  // namespace raykiln::viewer
