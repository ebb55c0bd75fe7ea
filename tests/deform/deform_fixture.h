#pragma once

#include <gmock/gmock.h>

#include "probe.h"
#include "reference.h"
#include "scene/subdivision/surface.h"
#include "support/devices.h"

namespace raykiln {

using namespace bench;

class DeformTest : public DeviceTest {
 protected:
  /// Looks down from high above.
  static ProbeHit from_above(const DeviceScene& scene, float x, float z) {
    return probe(device(), scene, std::vector<ProbeRay>{{{x, 10, z, 0}, {0, -1, 0, 0}}})[0];
  }

  static void expect_hits_of_a_rebuilt_bvh(const Scene& scene, const DeviceScene& uploaded) {
    const Scene frozen = frozen_scene(scene, uploaded);
    WorldBox box;
    for (const Object& object : frozen.objects) box.grow(loose_bounds(object));
    const auto rays = rays_through(box, 20000);
    const auto hits = probe(device(), uploaded, rays);
    EXPECT_EQ(count_differences(hits, probe(device(), DeviceScene(device(), frozen), rays)), 0u);
    EXPECT_GT(std::count_if(hits.begin(), hits.end(), [](auto& hit) { return hit.distance > 0; }), 1000);
  }
};

/// `count` x `count` unit squares from the origin, facing up. U and V are X and Z over `count`.
inline Mesh level_grid(uint32_t count) {
  std::vector<vec3> points;
  std::vector<std::vector<uint32_t>> faces;
  for (uint32_t x = 0; x <= count; ++x)
    for (uint32_t z = 0; z <= count; ++z) {
      const auto i = uint32_t(points.size());
      points.emplace_back(x, 0, z);
      if (x < count && z < count) faces.push_back({i, i + 1, i + count + 2, i + count + 1});
    }
  Mesh mesh = polygon_mesh(points, faces);
  for (const vec3 point : points) mesh.uvs[0].push_back(vec2(point.x, point.z) / float(count));
  return mesh;
}

/// A rig by which the points beyond x = `hinge` follow joint 1, and one target lifts them all by 1.
inline std::shared_ptr<const Rig> hinged_rig(const Mesh& mesh, float hinge) {
  Rig rig{mesh.positions, mesh.normals, mesh.tangents};
  for (const vec3 point : mesh.positions) {
    const float share = glm::clamp(point.x - hinge + 0.5f, 0.0f, 1.0f);
    rig.skin.add_list(std::vector<JointWeight>{{0, 1 - share}, {1, share}});
    rig.shifts.add_list(std::vector<MorphShift>{{{0, 1, 0}, 0, {0.2f, 0, 0, 0}, vec4(0)}});
  }
  return std::make_shared<const Rig>(std::move(rig));
}

inline Scene scene_of(std::shared_ptr<const Mesh> mesh, Pose pose = {}) {
  Scene scene;
  scene.objects.push_back(
      {.name = "mesh", .mesh = std::move(mesh), .materials = {0}, .pose = std::move(pose)});
  scene.materials.push_back({.name = "white", .base_color = vec3(1), .specular = 0});
  scene.bounds = loose_bounds(scene.objects[0]);
  return scene;
}

}  // namespace raykiln
