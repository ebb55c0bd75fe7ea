// Solids that nest, panes, and the bounces that glass gets for free, against closed forms.
#include <glm/gtc/matrix_transform.hpp>
#include <numbers>

#include "render/upload/slot_kinds.h"
#include "support/devices.h"
#include "test_scenes.h"

namespace raykiln {
namespace {

using std::numbers::pi;

class Solids : public DeviceTest {
 protected:
  static vec3 mean(const Scene& scene, int samples = 128) {
    return mean_of(render_image(device(), with_all_features(scene), samples));
  }
};
RAYKILN_ON_EVERY_CODE_PATH(Solids);

Material solid(float ior, vec3 attenuation = vec3(1)) {
  Material material = glass(0);
  material.ior = ior;
  material.attenuation_color = attenuation;
  return material;
}

/// A slab across the view, between two depths.
void add_slab(Scene& scene, const Material& material, double far, double near, double half_width = 2) {
  add_object(scene, box_mesh(), material,
             moved({0, 0, (near + far) / 2}, {half_width, half_width, (near - far) / 2}));
}

/// The camera looks along parallel rays at a lamp of radiance 1.
Scene backlit_scene() {
  Scene scene = empty_scene();
  scene.camera.orthographic_height = 0.1f;
  add_object(scene, quad_mesh({0, 0, -3}, {1, 0, 0}, {0, 1, 0}), emissive(vec3(1)));
  return scene;
}

/// What passes head-on through boundaries between these indices, with all reflections between them.
double stack_transmittance(std::vector<double> indices) {
  double sum = 0;
  for (size_t i = 1; i < indices.size(); ++i) {
    const double reflectance = std::pow((indices[i] - indices[i - 1]) / (indices[i] + indices[i - 1]), 2);
    sum += reflectance / (1 - reflectance);
  }
  return 1 / (1 + sum);
}

TEST_P(Solids, ADrinkFillsItsGlassWhetherItOverlapsOrTouches) {
  for (const double overlap : {0.0, 0.05})
    for (const bool instanced : {false, true}) {
      Scene scene = backlit_scene();
      add_slab(scene, solid(1.8f), 0.5, 0.6);
      add_slab(scene, solid(1.8f), -0.6, -0.5);
      add_slab(scene, solid(1.4f, {1, 0.2f, 1}), -0.5 - overlap, 0.5 + overlap, 1.9);
      scene.objects.back().movable = instanced;
      const vec3 found = mean(scene);
      EXPECT_NEAR(found.r, stack_transmittance({1, 1.8, 1.4, 1.8, 1}), 0.004) << overlap << ' ' << instanced;
      EXPECT_NEAR(found.g / found.r, 0.2, 0.003) << overlap << ' ' << instanced;
    }
}

TEST_P(Solids, BubblesAndIceDisplaceTheDrinkUnlessItHasPriority) {
  Scene scene = backlit_scene();
  add_slab(scene, solid(1.33f, {1, 0.5f, 1}), -1, 1);
  add_slab(scene, solid(1), -0.75, -0.5, 0.5);
  // The ice stands out of the drink, and is the thicker.
  add_slab(scene, solid(1.31f), 0, 3, 1.9);
  vec3 found = mean(scene);
  EXPECT_NEAR(found.r, stack_transmittance({1, 1.31, 1.33, 1, 1.33, 1}), 0.004);
  EXPECT_NEAR(found.g / found.r, std::pow(0.5, 0.75), 0.003);
  scene.materials[1].priority = 1;
  found = mean(scene);
  EXPECT_NEAR(found.r, stack_transmittance({1, 1.31, 1.33, 1}), 0.004);
  EXPECT_NEAR(found.g / found.r, 0.25, 0.003);
}

TEST_P(Solids, OverlappingPartsOfOneMaterialAreOneSolid) {
  Scene scene = backlit_scene();
  add_slab(scene, solid(1.5f), -1, 0.2);
  for (const double shift : {0.5, 0.7, 0.9}) {
    scene.objects.push_back(scene.objects[1]);
    scene.objects.back().transform[3].z += shift;
  }
  EXPECT_NEAR(mean(scene).r, stack_transmittance({1, 1.5, 1}), 0.003);
}

TEST_P(Solids, ACameraUnderWaterLooksThroughIt) {
  for (const bool is_closed : {false, true}) {
    Scene scene = backlit_scene();
    const Material water = solid(1.33f, {1, 0.8f, 0.5f});
    if (is_closed)
      add_object(scene, box_mesh(), water, moved(dvec3(0), dvec3(9)));
    else
      add_object(scene, quad_mesh({0, 2, 0}, {9, 0, 0}, {0, 0, -9}), water);
    EXPECT_LT(distance(mean(scene, 1), pow(water.attenuation_color, vec3(7))), 1e-4) << is_closed;
    scene.objects[1].transform[3].y = -20;
    EXPECT_EQ(mean(scene, 1), vec3(1)) << is_closed;
  }
}

TEST_P(Solids, ALoneSheetOfSolidGlassDoesNotHideTheGlassBehindIt) {
  Scene scene = backlit_scene();
  add_object(scene, quad_mesh({0, 0, 2}, {1, 0, 0}, {0, 1, 0}), solid(1.5f));
  const float without = mean(scene).r;
  add_slab(scene, solid(1.5f), -1, 1);
  EXPECT_NEAR(mean(scene).r / without, stack_transmittance({1, 1.5, 1}), 0.01);
}

TEST_P(Solids, ManySlabsStayClearUntilTheFreeBouncesRunOut) {
  Scene scene = empty_scene();
  scene.camera.orthographic_height = 0.1f;
  scene.environment.color = vec3(1);
  scene.render.bounces = 1;
  for (int i = 0; i < 6; ++i) add_slab(scene, solid(1.5f), 0.3 * i, 0.3 * i + 0.1);
  EXPECT_NEAR(mean(scene).r, 1, 0.004);
  scene.render.glass_bounces = 0;
  EXPECT_NEAR(mean(scene).r, 0.04, 0.004);
}

/// What a plate with an index of 1.5 passes at this angle, where `left` survives a unit of length in it.
double plate_transmittance(double cosine, double thickness, double left) {
  const double inner = std::sqrt(1 - (1 - cosine * cosine) / 2.25),
               survives = std::pow(left, thickness / inner);
  const double reflectance = (std::pow((cosine - 1.5 * inner) / (cosine + 1.5 * inner), 2) +
                              std::pow((1.5 * cosine - inner) / (1.5 * cosine + inner), 2)) /
                             2;
  return std::pow(1 - reflectance, 2) * survives / (1 - std::pow(reflectance * survives, 2));
}

TEST_P(Solids, EveryLightShinesThroughASolidWindow) {
  Material tinted = solid(1.5f, {1, 0.5f, 1});
  tinted.attenuation_distance = 0.006f;
  // A dark floor sends next to nothing back to the window.
  Scene scene = floor_scene(lambertian(vec3(0.01f)));
  scene.camera.fov = 5;
  add_object(scene, box_mesh(), tinted, moved({0, 1, 0}, {9, 0.003, 9}));
  const dvec3 place(3, 2, 0), direction = -normalize(place);
  const std::vector<Light> lights{
      {.direction = direction},
      {.direction = direction, .angle = 4},
      {.type = LightType::point, .position = place},
      {.type = LightType::point, .position = place, .radius = 0.2f},
      {.type = LightType::rect, .position = place, .direction = direction, .size = {0.3, 0.3}}};
  for (const Light& light : lights) {
    scene.lights = {light};
    scene.objects[1].visible = false;
    const vec3 open = mean(scene, 16);
    scene.objects[1].visible = true;
    const vec3 share = mean(scene) / open;
    EXPECT_NEAR(share.r, plate_transmittance(-direction.y, 1, 1), 0.008) << &light - lights.data();
    EXPECT_NEAR(share.g, plate_transmittance(-direction.y, 1, 0.5), 0.008) << &light - lights.data();
  }
}

TEST_P(Solids, LargeLampsBehindAWindowAgreeWithBruteForce) {
  for (const bool is_mesh : {false, true}) {
    Scene scene = floor_scene(lambertian(vec3(0.8f)));
    scene.camera.fov = 5;
    add_object(scene, box_mesh(), solid(1.5f), moved({0, 0.7, 0}, {9, 0.003, 9}));
    if (is_mesh)
      add_object(scene, quad_mesh({0, 1, 0}, {1, 0, 0}, {0, 0, 1}), emissive(vec3(1)));
    else
      scene.lights = {{.type = LightType::rect, .position = {0, 1, 0}, .intensity = 1, .size = {2, 2}}};
    ASSERT_EQ(classify_slots(scene).size(), 1);
    const float found = mean(scene, 256).r;
    scene.materials[1].transmission = 0.99999f;
    ASSERT_TRUE(classify_slots(scene).empty());
    EXPECT_NEAR(found, mean(scene, 512).r, 0.004) << is_mesh;
  }
}

TEST_P(Solids, APictureThatTouchesItsGlassIsLit) {
  Scene scene = floor_scene(lambertian(vec3(0.5f)));
  scene.lights = {{.intensity = float(pi)}};
  add_object(scene, box_mesh(), solid(1.5f), moved({0, 0.002, 0}, {1, 0.002, 1}));
  EXPECT_NEAR(mean(scene).r, 0.5 * 0.96 * 0.96, 0.015);
}

TEST_P(Solids, TheSunShinesThroughThinGlassWithMaps) {
  Material sheet = glass(1);
  sheet.thin_walled = true;
  const auto texel = std::make_shared<TextureImage>(ByteImage(ivec2(1), u8vec4(153, 0, 0, 255)));
  sheet.map(MapSlot::transmission).image = sheet.map(MapSlot::roughness).image = texel;
  Scene scene = floor_scene(lambertian(vec3(1)));
  scene.camera.fov = 5;
  scene.render.bounces = 1;
  scene.render.glass_bounces = 0;
  scene.lights = {{.intensity = float(pi)}};
  add_object(scene, quad_mesh({0, 1, 0}, {1, 0, 0}, {0, 0, 1}), sheet);
  EXPECT_NEAR(mean(scene).r, 0.6 * 0.96, 0.008);
}

TEST(Panes, AreThinPlatesOfClearGlass) {
  const auto thickness_of = [](std::shared_ptr<const Mesh> mesh, dvec3 scale, const Material& material) {
    Scene scene;
    add_object(scene, std::move(mesh), material,
               glm::rotate(dmat4(1), 0.7, dvec3(1, 2, 3)) * moved({5, 0, 0}, scale));
    return classify_slots(scene)[{0, 0}].pane_thickness;
  };
  EXPECT_NEAR(thickness_of(box_mesh(), {1, -0.5, 0.003}, glass(0)), 0.006, 1e-6);
  EXPECT_EQ(thickness_of(box_mesh(), {1, 1, 0.2}, glass(0)), 0);
  EXPECT_EQ(thickness_of(box_mesh(), {1, 0.003, 0.003}, glass(0)), 0);
  EXPECT_EQ(thickness_of(box_mesh(), {1, 1, 0.003}, glass(0.2f)), 0);
  EXPECT_EQ(thickness_of(box_mesh(), {1, 0.003, 1}, solid(1.33f)), 0);
  EXPECT_EQ(thickness_of(sphere_mesh(3, true), dvec3(1), glass(0)), 0);
  // A lens.
  EXPECT_EQ(thickness_of(sphere_mesh(3, true), {1, 1, 0.1}, glass(0)), 0);
}

}  // namespace
}  // namespace raykiln
