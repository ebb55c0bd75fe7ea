#include "compute/devices.h"
#include "deform_fixture.h"

namespace raykiln {
namespace {

using Subdivision = DeformTest;

TEST_P(Subdivision, PositionsMatchOpenSubdivBeforeAndAfterEdits) {
  const Mesh cage = torus_cage(9, 6);
  for (const auto scheme :
       {SubdivisionScheme::catmull_clark, SubdivisionScheme::loop, SubdivisionScheme::bilinear})
    for (const int levels : {1, 3}) {
      Scene scene = subdivided_scene(cage, scheme, levels);
      Object& object = scene.objects[0];
      EXPECT_EQ(double(object.mesh->triangles.size()), count_subdivided_triangles(cage, {levels, scheme}));
      DeviceScene uploaded(device(), scene);
      using Offsets = std::vector<VertexOffset>;
      for (const Offsets& offsets :
           {Offsets(), wave_offsets(cage, 0.3f, 1), Offsets{{7, {1, 2, 3}}}, Offsets()}) {
        object.pose.offsets = offsets;
        ASSERT_TRUE(uploaded.is_quick_change(scene));
        uploaded.update(scene);
        EXPECT_LT(relative_error(*object.mesh, device_positions(uploaded),
                                 opensubdiv_points(cage, offsets, scheme, levels)),
                  1e-5);
      }
    }
}

TEST_P(Subdivision, NormalsAreSmoothButForCreases) {
  // A roof whose ridge runs along Z at x = 2.
  Mesh roof = level_grid(4);
  for (vec3& point : roof.positions) point.y = -std::abs(point.x - 2);
  const DeviceScene smooth(device(), scene_of(subdivide(roof, {2})));
  EXPECT_NEAR(from_above(smooth, 1.999f, 2.1f).normal.x, 0, 2e-3);
  EXPECT_NEAR(from_above(smooth, 2.001f, 2.1f).normal.x, 0, 2e-3);
  EXPECT_LT(from_above(smooth, 2.001f, 2.1f).position.y, -0.3);

  const DeviceScene creased(device(), scene_of(subdivide(roof, {.levels = 2, .crease_angle = 60})));
  EXPECT_NEAR(from_above(creased, 1.999f, 2.1f).normal.x, -std::sqrt(0.5), 1e-3);
  EXPECT_NEAR(from_above(creased, 2.001f, 2.1f).normal.x, std::sqrt(0.5), 1e-3);
  EXPECT_NEAR(from_above(creased, 2.001f, 2.1f).position.y, -0.001, 1e-5);
}

TEST_P(Subdivision, SeamsKeepEachSidesUvsAndColors) {
  // Two squares with vertices of their own, as a format of triangles has them.
  Mesh mesh;
  for (const float left : {0.0f, 1.0f}) {
    const auto first = uint32_t(mesh.positions.size());
    for (const vec2 corner : {vec2(0, 0), vec2(0, 1), vec2(1, 1), vec2(1, 0)}) {
      mesh.positions.emplace_back(left + corner.x, 0, corner.y);
      mesh.uvs[0].push_back(corner + 5 * left);
      mesh.colors.emplace_back(left, corner.x, corner.y, 1);
    }
    mesh.triangles.insert(mesh.triangles.end(), {uvec3(0, 1, 2) + first, uvec3(0, 2, 3) + first});
  }
  const auto refined = subdivide(mesh, {3, SubdivisionScheme::bilinear});
  EXPECT_EQ(refined->surface->cage.points.size(), 6u);
  const DeviceScene uploaded(device(), scene_of(refined));
  for (const float x : {0.3f, 0.99f, 1.01f, 1.6f}) {
    const ProbeHit hit = from_above(uploaded, x, 0.37f);
    const float left = std::floor(x);
    EXPECT_LT(distance(hit.uv, vec2(x - left, 0.37f) + 5 * left), 1e-5) << x;
    EXPECT_LT(distance(hit.base_color, vec3(left, x - left, 0.37f)), 1e-4) << x;
  }
}

TEST_P(Subdivision, NormalMapsFollowTheUvsEvenWhereMirrored) {
  for (const float side : {1.0f, -1.0f}) {
    Mesh grid = level_grid(2);
    for (vec2& uv : grid.uvs[0]) uv.x *= side;
    grid.tangents.assign(grid.positions.size(), vec4(1, 0, 0, 1));
    Scene scene = scene_of(subdivide(grid, {1}));
    // It leans right and up in the image, and up is towards -Z.
    scene.materials[0].map(MapSlot::normal).image =
        std::make_shared<TextureImage>(ByteImage(ivec2(1), u8vec4(255)));
    const vec3 normal = from_above(DeviceScene(device(), scene), 0.7f, 1.2f).normal;
    EXPECT_LT(distance(normal, normalize(vec3(side, 1, -1))), 1e-3) << side;
  }
}

TEST_P(Subdivision, HeightsMoveTheSurfaceAlongItsNormals) {
  // Between the middles of its two texels, at x = 1 and x = 3, the map rises from 0 to 1.
  const auto map = std::make_shared<Texels>(Texels{.size = {2, 1, 1}, .channels = 1, .values = {0, 1}});
  const auto mesh =
      subdivide(level_grid(4), {.levels = 2, .height_map = map, .height_scale = 2, .height_middle = 0.25f});
  EXPECT_NEAR(mesh->bounds.high.y, 1.5, 1e-5);
  const ProbeHit hit = from_above(DeviceScene(device(), scene_of(mesh)), 2.1f, 1.7f);
  EXPECT_NEAR(hit.position.y, 2 * (0.55 - 0.25), 1e-5);
  EXPECT_LT(distance(hit.normal, normalize(vec3(-1, 1, 0))), 1e-3);
}

TEST_P(Subdivision, CopiesShareATreeUntilOneIsEdited) {
  Scene scene = scene_of(subdivide(level_grid(2), {1}));
  scene.objects.push_back(scene.objects[0]);
  scene.objects[1].transform[3].x = 10;
  DeviceScene uploaded(device(), scene);
  EXPECT_EQ(uploaded.geometry().deforming().size(), 1u);
  scene.objects[0].pose.offsets = {{4, {0, 1, 0}}};
  uploaded.update(scene);
  EXPECT_NEAR(from_above(uploaded, 1, 1).position.y, 9.0 / 16, 1e-5);
  EXPECT_NEAR(from_above(uploaded, 11, 1).distance, 10, 1e-5);
}

RAYKILN_ON_EVERY_DEVICE(Subdivision);

TEST(DeformKernels, CompileForCuda) {
  if (const auto reason = compute::why_no_cuda_compiler()) GTEST_SKIP() << *reason;
  for (const std::string file : {"emitters", "refit", "rig", "stencils", "surface"})
    EXPECT_EQ(
        compute::compile_cuda({.resource = "deform/" + file + ".cl", .defines = {{"RK_VALUES", "3"}}}).log,
        "");
}

}  // namespace
}  // namespace raykiln
