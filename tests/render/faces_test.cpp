// Faces in one plane, and faces with one side.
#include <glm/gtc/matrix_transform.hpp>
#include <numbers>

#include "support/devices.h"
#include "test_scenes.h"

namespace raykiln {
namespace {

class Faces : public DeviceTest {
 protected:
  static FloatImage image(const Scene& scene, int samples = 8) {
    return render_image(device(), with_all_features(scene), samples);
  }
  static void expect_all(const Scene& scene, vec3 color, float tolerance = 1e-4f) {
    for (const vec4 pixel : image(scene).pixels) ASSERT_LT(distance(vec3(pixel), color), tolerance);
  }
};
RAYKILN_ON_EVERY_CODE_PATH(Faces);

const vec3 red(1, 0, 0), blue(0, 0, 1);

/// A turn and a shift that leave no coordinate exact.
const dmat4 askew = glm::rotate(moved({1.3, -0.7, 0.9}), 0.6, dvec3(3, 1, 2));

Scene skylit_scene(dvec3 eye) {
  Scene scene = empty_scene();
  scene.environment.color = vec3(1);
  scene.camera = {.position = askew * dvec4(eye, 1), .target = askew * dvec4(0, 0, 0, 1), .fov = 3};
  return scene;
}

Material single_sided(vec3 color) {
  Material material = lambertian(color);
  material.double_sided = false;
  return material;
}

std::shared_ptr<Mesh> inside_out(std::shared_ptr<Mesh> mesh) {
  for (uvec3& triangle : mesh->triangles) std::swap(triangle.y, triangle.z);
  return mesh;
}

TEST_P(Faces, ADecalShowsOnItsWallAndIsLit) {
  for (const AlphaMode mode : {AlphaMode::opaque, AlphaMode::mask, AlphaMode::blend})
    for (const bool instanced : {false, true})
      for (const bool comes_first : {false, true}) {
        SCOPED_TRACE(testing::Message() << int(mode) << instanced << comes_first);
        Scene scene = skylit_scene({2, 1, 3});
        Material decal = lambertian(red);
        decal.alpha_mode = mode;
        add_object(scene, quad_mesh({1, 0.5f, 0}, {5, 0, 0}, {0, 3, 0}), lambertian(blue), askew);
        add_object(scene, quad_mesh({0, 0, 0}, {0.3f, 0, 0}, {0, 0.3f, 0}), decal, askew);
        scene.objects[1].movable = instanced;
        if (comes_first) std::swap(scene.objects[0], scene.objects[1]);
        expect_all(scene, red);
      }
}

TEST_P(Faces, EachSideShowsItsOwnFace) {
  for (const double side : {1.0, -1.0}) {
    Scene scene = skylit_scene({2, 1, 3 * side});
    add_object(scene, quad_mesh({0, 0, 0}, {1, 0, 0}, {0, 1, 0}), lambertian(red), askew);
    add_object(scene, quad_mesh({0, 0, 0}, {0, 2, 0}, {2, 0, 0}), lambertian(blue), askew);
    expect_all(scene, side > 0 ? red : blue);
  }
}

TEST_P(Faces, NoLightGetsInWhereAWallStandsOnTheFloor) {
  Scene scene = floor_scene(lambertian(vec3(1)), 1);
  scene.environment.color = vec3(1);
  add_object(scene, box_mesh(), lambertian(vec3(1)));
  scene.camera = {.position = {0, 0.5, 0}, .target = {1, 0, 0}, .fov = 0.02f};
  EXPECT_LT(mean_of(image(scene)).r, 0.002);
}

TEST_P(Faces, TheBackOfASingleSidedFaceIsUnseenInMirrorsAndThroughGlass) {
  Material clear = glass(0);
  clear.ior = 1;
  for (const float roughness : {0.0f, 0.05f})
    for (const bool in_mirror : {false, true}) {
      SCOPED_TRACE(testing::Message() << roughness << ' ' << in_mirror);
      Scene scene = empty_scene();
      scene.environment.color = vec3(1);
      scene.camera.fov = 1;
      const float side = in_mirror ? 1 : -1;
      add_object(scene, quad_mesh({0, 0, 5 * side}, {90 * side, 0, 0}, {0, 90, 0}), single_sided(vec3(0)));
      add_object(scene, box_mesh(),
                 in_mirror ? Material{.base_color = vec3(1), .metallic = 1, .roughness = roughness} : clear);
      EXPECT_NEAR(mean_of(image(scene)).r, 1, 0.01);
      scene.materials[0].double_sided = true;
      EXPECT_NEAR(mean_of(image(scene)).r, 0, 0.01);
    }
}

TEST_P(Faces, AModelInAnOutlineShellIsLitAndKeepsItsOutline) {
  Scene scene = empty_scene();
  scene.environment.color = vec3(1);
  scene.camera.orthographic_height = 1.2f;
  add_object(scene, sphere_mesh(3, false), single_sided(vec3(0.8f)));
  add_object(scene, inside_out(sphere_mesh(3, false)), single_sided(vec3(0)), moved(dvec3(0), dvec3(1.1)));
  expect_all(scene, vec3(0.8f));

  Scene sunlit = scene;
  sunlit.environment.color = vec3(0);
  sunlit.lights = {{.direction = {0, 0, -1}, .intensity = std::numbers::pi_v<float>}};
  EXPECT_NEAR(image(sunlit).at(8, 8).r, 0.8, 0.02);

  scene.camera = {.position = {1.05, 0, 4}, .target = {1.05, 0, 0}, .fov = 0.1f};
  expect_all(scene, vec3(0));
}

TEST_P(Faces, AClosedSingleSidedRoomKeepsTheSunOut) {
  for (const bool faces_inwards : {false, true})
    for (const float albedo : {0.0f, 0.8f}) {
      Scene scene = empty_scene();
      scene.lights = {{.direction = {0.2, -1, -0.5}}};
      scene.camera.fov = 10;
      add_object(scene, faces_inwards ? inside_out(box_mesh()) : box_mesh(), single_sided(vec3(albedo)),
                 moved(dvec3(0), dvec3(5)));
      add_object(scene, box_mesh(), single_sided(vec3(0.8f)));
      expect_all(scene, vec3(0));
    }
}

}  // namespace
}  // namespace raykiln
