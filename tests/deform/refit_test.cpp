#include <algorithm>
#include <random>

#include "deform_fixture.h"
#include "scene/transforms.h"

namespace raykiln {
namespace {

using Refit = DeformTest;

TEST_P(Refit, GivesTheHitsOfARebuiltTreeAtAnySizeAndPlace) {
  for (const auto& [size, shift] : {std::pair{1.0f, 0.0f}, {1e-6f, 0.0f}, {1e6f, 0.0f}, {1.0f, 3000.0f}}) {
    Mesh cage = torus_cage(12, 8);
    std::vector<VertexOffset> offsets = wave_offsets(cage, 0.5f * size, 2);
    for (vec3& point : cage.positions) point = point * size + shift;
    Scene scene = subdivided_scene(cage, SubdivisionScheme::catmull_clark, 3);
    scene.bounds = {};
    DeviceScene uploaded(device(), scene);
    scene.objects[0].pose.offsets = std::move(offsets);
    uploaded.update(scene);
    SCOPED_TRACE(size + shift);
    expect_hits_of_a_rebuilt_bvh(scene, uploaded);
  }
}

TEST_P(Refit, KeepsTrianglesThatHadNoAreaAtFirst) {
  Mesh cage = level_grid(3);
  std::vector<VertexOffset> unfolding;
  for (uint32_t i = 0; i < cage.positions.size(); ++i)
    unfolding.push_back({i, std::exchange(cage.positions[i], vec3(0))});
  Scene scene = scene_of(subdivide(cage, {2}));
  DeviceScene uploaded(device(), scene);
  EXPECT_EQ(from_above(uploaded, 2.2f, 1.3f).distance, 0);
  scene.objects[0].pose.offsets = unfolding;
  uploaded.update(scene);
  EXPECT_NEAR(from_above(uploaded, 2.2f, 1.3f).distance, 10, 1e-5);
  expect_hits_of_a_rebuilt_bvh(scene, uploaded);
}

TEST_P(Refit, OnlyALooseTreeIsBuiltAgain) {
  // Separate triangles, which then change places.
  std::vector<vec3> points;
  std::vector<std::vector<uint32_t>> faces;
  std::vector<vec3> places;
  for (uint32_t i = 0; i < 400; ++i) {
    places.emplace_back(i % 20, i % 3, int(i / 20));
    for (const vec3 corner : {vec3(0), vec3(0, 0, 1), vec3(1, 0, 0)})
      points.push_back(places.back() + corner);
    faces.push_back({3 * i, 3 * i + 1, 3 * i + 2});
  }
  const Mesh cage = polygon_mesh(points, faces);
  // At three levels it is large enough for a GPU to build its BVH.
  Scene scene = subdivided_scene(cage, SubdivisionScheme::loop, device().info().is_gpu ? 3 : 1);
  DeviceScene uploaded(device(), scene);
  std::vector<VertexOffset>& offsets = scene.objects[0].pose.offsets;
  offsets = wave_offsets(cage, 0.05f, 0);
  uploaded.update(scene);
  EXPECT_EQ(uploaded.deformer()->adopt_rebuilt_bvhs(true), 0);

  std::shuffle(places.begin(), places.end(), std::mt19937(1));
  for (uint32_t i = 0; i < points.size(); ++i) offsets[i].offset = places[i / 3] - points[i - i % 3];
  uploaded.update(scene);
  expect_hits_of_a_rebuilt_bvh(scene, uploaded);
  EXPECT_EQ(uploaded.deformer()->adopt_rebuilt_bvhs(true), 1);
  expect_hits_of_a_rebuilt_bvh(scene, uploaded);

  offsets[0].offset.y += 0.1f;
  uploaded.update(scene);
  EXPECT_EQ(uploaded.deformer()->adopt_rebuilt_bvhs(true), 0);
}

TEST_P(Refit, RigsPoseAsOnTheHostBesideStillObjects) {
  Mesh grid = level_grid(6);
  grid.normals.assign(grid.positions.size(), vec3(0, 1, 0));
  grid.rig = hinged_rig(grid, 3);
  Scene scene = scene_of(std::make_shared<Mesh>(grid), {{glm::mat4(1), glm::mat4(1)}, {0}});
  scene.objects.push_back({"still",
                           std::make_shared<Mesh>(level_grid(1)),
                           compose_transform({-2, 0, 0}, dvec3(0), dvec3(1)),
                           {0}});
  DeviceScene uploaded(device(), scene);
  Pose& pose = scene.objects[0].pose;
  pose = {{glm::mat4(1), compose_transform({1, 0, 0}, {0, 0, 20}, {1, 2, 1})}, {0.5f}};
  ASSERT_TRUE(uploaded.is_quick_change(scene));
  uploaded.update(scene);

  const std::vector<vec4> positions = device_positions(uploaded);
  for (size_t i = 0; i < positions.size(); ++i)
    EXPECT_LT(distance(vec3(positions[i]), pose_vertex(*grid.rig, pose, i).position), 1e-5);
  EXPECT_NEAR(from_above(uploaded, 1, 1).position.y, 0.5, 1e-5);
  EXPECT_LT(distance(from_above(uploaded, 5.5f, 1).normal, pose_vertex(*grid.rig, pose, 48).normal), 1e-3);
  EXPECT_EQ(from_above(uploaded, -1.5f, 0.5f).object, 1u);
  expect_hits_of_a_rebuilt_bvh(scene, uploaded);
}

TEST_P(Refit, PosesOutlastEditsOfOtherObjects) {
  const auto rigged = [](uint32_t count) {
    Mesh grid = level_grid(count);
    grid.rig = hinged_rig(grid, 2);
    return std::make_shared<Mesh>(grid);
  };
  const auto at = [](double x) { return compose_transform({x, 0, 0}, dvec3(0), dvec3(1)); };
  const auto lifted = [](float height) { return Pose{{glm::mat4(1), glm::mat4(1)}, {height}}; };
  Scene scene = scene_of(rigged(6), lifted(0.5f));
  DeviceScene uploaded(device(), scene);

  // The buffers grow, and the rigged mesh becomes the second object.
  scene.objects.insert(
      scene.objects.begin(),
      {.mesh = std::make_shared<Mesh>(level_grid(9)), .transform = at(-10), .materials = {0}, .id = 1});
  uploaded.update(scene);
  EXPECT_NEAR(from_above(uploaded, 1, 1).position.y, 0.5, 1e-5);
  scene.objects[1].pose = lifted(0.25f);
  uploaded.update(scene);
  EXPECT_NEAR(from_above(uploaded, 1, 1).position.y, 0.25, 1e-5);

  scene.objects.push_back(
      {.mesh = rigged(3), .transform = at(10), .materials = {0}, .pose = lifted(0.75f), .id = 2});
  uploaded.update(scene);
  EXPECT_NEAR(from_above(uploaded, 1, 1).position.y, 0.25, 1e-5);
  uploaded.start_merging();
  scene.objects.erase(scene.objects.begin() + 1);
  uploaded.update_and_merge(scene, true);
  EXPECT_EQ(uploaded.geometry().merged()->triangles.size(), 2 * 9 * 9);
  EXPECT_EQ(from_above(uploaded, 1, 1).distance, 0);
  EXPECT_NEAR(from_above(uploaded, 11, 1).position.y, 0.75, 1e-5);
  EXPECT_EQ(from_above(uploaded, 11, 1).object, 1u);
  EXPECT_EQ(from_above(uploaded, -5.2f, 1.1f).distance, 10);
}

TEST_P(Refit, ARigMovesTheCageOfASurface) {
  Mesh grid = level_grid(4);
  grid.rig = hinged_rig(grid, 2);
  const Pose pose{
      {glm::mat4(1), compose_transform(dvec3(0), {0, 0, 30}, dvec3(1))}, {0.25f}, {{3, {0, 2, 0}}}};
  const Scene scene = scene_of(subdivide(grid, {2}), pose);
  Rig edited = *grid.rig;
  edited.positions[3].y += 2;
  pose_mesh(edited, pose, grid);
  EXPECT_LT(relative_error(*scene.objects[0].mesh, device_positions(DeviceScene(device(), scene)),
                           opensubdiv_points(grid, {}, SubdivisionScheme::catmull_clark, 2)),
            1e-5);
}

RAYKILN_ON_EVERY_DEVICE(Refit);

}  // namespace
}  // namespace raykiln
