// Images whose values are known in closed form.
#include <numbers>

#include "support/devices.h"
#include "test_scenes.h"

namespace raykiln {
namespace {

using std::numbers::pi;

class Radiance : public DeviceTest {
 protected:
  static FloatImage image(const Scene& scene, int samples = 64) {
    return render_image(device(), with_all_features(scene), samples);
  }
  static vec4 mean(const Scene& scene, int samples = 64) { return mean_of(image(scene, samples)); }
};
RAYKILN_ON_EVERY_CODE_PATH(Radiance);

TEST_P(Radiance, AnEmissiveRoomSumsItsBounces) {
  Scene scene = empty_scene();
  add_object(scene, sphere_mesh(1, false), emissive({1, 2, 3}, vec3(0.5f)), moved({0, 0, 3}, {3, 2, 4}));
  for (const int bounces : {0, 1, 3, 40}) {
    scene.render.bounces = bounces;
    const double expected = 2 - std::pow(0.5, bounces);
    // Built with no features, as most scenes are.
    const vec4 found = mean_of(render_image(device(), scene, 128));
    for (int channel = 0; channel < 3; ++channel)
      EXPECT_NEAR(found[channel] / (channel + 1), expected, 0.004 * expected) << bounces << " bounces";
    EXPECT_EQ(found.a, 1);
  }
}

TEST_P(Radiance, PointLightsFallOffWithDistanceWhateverTheirRadius) {
  Scene scene = floor_scene(lambertian(vec3(0.8f)), 1.5);
  for (const float radius : {0.0f, 1e-3f, 0.9f}) {
    scene.lights = {{.type = LightType::point, .position = {0, 2, 0}, .intensity = 5, .radius = radius}};
    const double expected = 0.8 / pi * 5 * 0.8 / 6.25;
    EXPECT_NEAR(mean(scene).r, expected, 0.003 * expected) << radius;
  }
}

TEST_P(Radiance, ALightFadesOutAtItsRange) {
  Scene scene = floor_scene(lambertian(vec3(1)));
  for (const float radius : {0.0f, 0.9f}) {
    scene.lights = {
        {.type = LightType::point, .position = {0, 2, 0}, .intensity = 4, .radius = radius, .range = 2.5f}};
    EXPECT_NEAR(mean(scene).r * pi, 1 - std::pow(0.8, 4), 0.002) << radius;
    scene.lights[0].range = 1.99f;
    EXPECT_EQ(mean(scene).r, 0) << radius;
  }
}

TEST_P(Radiance, DiffuseTransmissionShowsTheLightsBehind) {
  Material paper = lambertian(vec3(0.8f));
  paper.diffuse_transmission = 0.25f;
  paper.diffuse_transmission_color = {1, 0.5f, 0};
  const auto expect_albedo = [&](double height, vec3 expected) {
    Scene scene = floor_scene(paper);
    scene.lights = {{.type = LightType::point, .position = {0, height, 0}, .intensity = float(pi)}};
    EXPECT_LT(distance(vec3(mean(scene, 4)), expected), 1e-3) << height;
  };
  expect_albedo(1, vec3(0.6f));
  expect_albedo(-1, {0.25f, 0.125f, 0});

  paper.map(MapSlot::diffuse_transmission).image = paper.map(MapSlot::diffuse_transmission_color).image =
      std::make_shared<TextureImage>(ByteImage(ivec2(1), glm::u8vec4(0, 255, 255, 102)));
  expect_albedo(1, vec3(0.72f));
  expect_albedo(-1, {0, 0.05f, 0});
}

TEST_P(Radiance, ADiffuselyTransmittingSheetIsLitByALampBehindItAtEverySample) {
  Material paper = lambertian(vec3(1));
  paper.diffuse_transmission = 1;
  Scene scene = floor_scene(paper);
  add_object(scene, quad_mesh({0, -1, 0}, {0.01f, 0, 0}, {0, 0, 0.01f}), emissive(vec3(2500 * pi)));
  for (const vec4 pixel : image(scene, 16).pixels) ASSERT_NEAR(pixel.r, 1, 0.01);
}

TEST_P(Radiance, ASpotLightsOnlyItsCone) {
  const Light spot{
      .type = LightType::spot, .position = {0, 1, 0}, .intensity = 2, .angle = 60, .blend = 0.2f};
  const auto lit_at = [&](double degrees) {
    Scene scene = floor_scene(lambertian(vec3(1)), std::tan(degrees * pi / 180));
    scene.lights = {spot};
    return mean(scene, 4).g / (2 / pi * std::pow(std::cos(degrees * pi / 180), 3));
  };
  EXPECT_NEAR(lit_at(0), 1, 1e-3);
  EXPECT_NEAR(lit_at(23), 1, 1e-3);
  EXPECT_NEAR(lit_at(27), 0.276, 0.005);
  EXPECT_EQ(lit_at(31), 0);
}

TEST_P(Radiance, TheSunGivesItsIrradianceWhateverItsSize) {
  Scene scene = floor_scene(lambertian(vec3(0.5f)));
  for (const float angle : {0.0f, 0.53f, 40.0f}) {
    scene.lights = {{.direction = {3, -4, 0}, .intensity = 3, .angle = angle}};
    EXPECT_NEAR(mean(scene).b, 0.5 / pi * 3 * 0.8, 0.001) << angle;
  }
}

TEST_P(Radiance, RectanglesAndEmissiveQuadsMatchTheFormFactor) {
  // A square of side 2, at height 1 above the point.
  const double expected = 3 * 4 / pi * std::sqrt(0.5) * std::atan(std::sqrt(0.5));
  Scene scene = floor_scene(lambertian(vec3(1)));
  scene.lights = {{.type = LightType::rect, .position = {0, 1, 0}, .intensity = 3, .size = {2, 2}}};
  EXPECT_NEAR(mean(scene).r, expected, 0.003 * expected);
  scene.lights[0].direction = {0, 1, 0};
  EXPECT_EQ(mean(scene).r, 0);

  for (const bool instanced : {false, true})
    for (const double flip : {1.0, -1.0}) {
      Material lamp = emissive(vec3(3));
      lamp.double_sided = false;
      scene = floor_scene(lambertian(vec3(1)));
      add_object(scene, quad_mesh({0, 0, 0}, {1, 0, 0}, {0, 0, 1}), lamp, moved({0, 1, 0}, {flip, 1, 1}));
      scene.objects[1].movable = instanced;
      EXPECT_NEAR(mean(scene).r, expected, 0.003 * expected) << instanced << flip;
      scene.objects[1].transform = moved({0, 1, 0}, {flip, -1, 1});
      EXPECT_EQ(mean(scene).r, 0) << instanced << flip;
    }
}

TEST_P(Radiance, ATinyBrightSunInAMapGivesNoFireflies) {
  auto map = std::make_shared<FloatImage>(ivec2(256, 128), vec4(0.2f));
  map->at(170, 40) = vec4(64000);
  Scene scene = floor_scene(lambertian(vec3(1)));
  scene.environment = {.map = map, .rotation = 70};
  const double polar = 40.5 / 128 * pi, solid_angle = 2 * pi * pi / (256 * 128) * std::sin(polar);
  const double expected = 0.2 + 64000 * solid_angle * std::cos(polar) / pi;
  const FloatImage found = image(scene, 256);
  EXPECT_NEAR(mean_of(found).r, expected, 0.005 * expected);
  for (const vec4 pixel : found.pixels) ASSERT_NEAR(pixel.r, expected, 0.15 * expected);
}

TEST_P(Radiance, AMapFacesAndTurnsAsDocumented) {
  auto map = std::make_shared<FloatImage>(ivec2(8, 4), vec4(0));
  for (int y = 0; y < 4; ++y) map->at(3, y) = map->at(4, y) = {1, 0, 0, 1};
  for (int y = 0; y < 4; ++y) map->at(5, y) = map->at(6, y) = {0, 0, 1, 1};
  const auto seen = [&](dvec3 direction, float rotation) {
    Scene scene = empty_scene();
    scene.camera = {.position = dvec3(0), .target = direction, .fov = 1};
    scene.environment = {.map = map, .intensity = 2, .rotation = rotation};
    return vec3(mean(scene, 1));
  };
  EXPECT_LT(distance(seen({1, 0, 0}, 0), vec3(2, 0, 0)), 1e-4);
  EXPECT_LT(distance(seen({0, 0, 1}, 0), vec3(0, 0, 2)), 1e-4);
  EXPECT_LT(distance(seen({0, 0, -1}, 90), vec3(2, 0, 0)), 1e-4);
}

TEST_P(Radiance, HasNoAcneAtAnyScaleOrDistanceFromTheOrigin) {
  // A convex Lambertian body under an even sky shows its albedo exactly, unless a ray hits it twice.
  const auto sphere = sphere_mesh(2, false);
  const auto sliver = quad_mesh({0, 0, 0}, {300, 400, 500}, {0.8f, -0.6f, 0});
  for (const double scale : {1e-4, 1.0, 1e5})
    for (const double offset : {0.0, 7.0, 1e7})
      for (const bool instanced : {false, true})
        for (const auto& mesh : {sphere, sliver}) {
          const dvec3 centre = dvec3(1, -0.7, 0.4) * offset * scale;
          Scene scene = empty_scene();
          scene.environment.color = vec3(1);
          add_object(scene, mesh, lambertian(vec3(0.5f)), moved(centre, dvec3(scale)));
          scene.objects[0].movable = instanced;
          scene.camera = {.position = centre + dvec3(-1, -1, 3) * scale, .target = centre, .fov = 8};
          EXPECT_NEAR(mean(scene, 16).r, 0.5, 1e-5)
              << scale << " " << offset << " " << instanced << " " << (mesh == sliver);
        }
}

TEST_P(Radiance, ACoarseSmoothMeshHasNoHardTerminator) {
  // The sun comes from the side, so a true sphere's brightness is linear in x.
  Scene scene = empty_scene();
  add_object(scene, sphere_mesh(2, true), lambertian(vec3(1)));
  const vec3 sun = normalize(vec3(1, 0.2f, 0.15f));
  scene.lights = {{.direction = -sun, .intensity = float(pi)}};
  scene.render = {.size = {32, 32}, .bounces = 1};
  scene.camera.orthographic_height = 1.2f;
  const FloatImage found = image(scene, 8);
  for (int y = 0; y < 32; ++y)
    for (int x = 0; x < 32; ++x) {
      const vec2 at = vec2(x - 15.5f, 15.5f - y) * (1.2f / 32);
      ASSERT_NEAR(found.at(x, y).r, std::max(dot(vec3(at, std::sqrt(1 - dot(at, at))), sun), 0.0f), 0.035)
          << x << " " << y;
    }
}

TEST_P(Radiance, GlassAbsorbsByBeersLaw) {
  Scene scene = empty_scene();
  scene.environment.color = vec3(1);
  Material tinted = glass(0);
  tinted.ior = 1;
  tinted.attenuation_color = {0.5f, 0.8f, 1};
  tinted.attenuation_distance = 0.5f;
  add_object(scene, sphere_mesh(2, true), tinted);
  scene.camera.fov = 0.01f;
  EXPECT_LT(distance(vec3(mean(scene, 4)), vec3(0.0625f, 0.4096f, 1)), 1e-3);
}

TEST_P(Radiance, AScatteringMediumLosesOnlyWhatItAbsorbs) {
  Scene scene = empty_scene();
  scene.environment.color = vec3(1);
  Material milk = glass(0);
  milk.ior = 1;
  milk.attenuation_color = {0.2f, 0.5f, 0.7f};
  milk.scatter_color = {1, 1, 0};
  milk.scatter_anisotropy = 0.4f;
  add_object(scene, sphere_mesh(2, true), milk);
  scene.camera.fov = 0.01f;
  EXPECT_LT(distance(vec3(mean(scene, 256)), vec3(1, 1, 0.49f)), 0.015);
  // With the light behind the camera, only scattering can bring any back.
  scene.environment.color = vec3(0);
  scene.lights = {{.direction = {0, 0, -1}, .angle = 90}};
  const vec4 backlit = mean(scene);
  EXPECT_GT(backlit.r, 1.3f * backlit.g);
  EXPECT_GT(backlit.g, 0.02);
  EXPECT_EQ(backlit.b, 0);
}

TEST_P(Radiance, SmoothGlassReflectsByFresnelsEquations) {
  // At Brewster's angle, half of the squared amplitude (n^2 - 1) / (n^2 + 1) is reflected.
  Scene scene = floor_scene(glass(0));
  scene.camera.position = {1.5, 1, 0};
  add_object(scene, quad_mesh({-3, 2, 0}, {0, 1, 0}, {0, 0, 1}), emissive(vec3(1)));
  EXPECT_NEAR(mean(scene, 256).r, 0.5 * std::pow(1.25 / 3.25, 2), 0.001);
}

TEST_P(Radiance, LightPassesAPaneInItsColour) {
  Material pane = glass(0);
  pane.thin_walled = true;
  pane.base_color = {1, 0.5f, 0};
  Scene scene = floor_scene(lambertian(vec3(1)));
  scene.camera.fov = 10;
  scene.render.bounces = 2;
  add_object(scene, quad_mesh({0, 1, 0}, {0.3f, 0, 0}, {0, 0, 0.3f}), pane);
  const auto strength = float(pi);
  for (const Light& light :
       {Light{.intensity = strength},
        {.intensity = strength, .angle = 20},
        {.type = LightType::point, .position = {0, 4, 0}, .intensity = 16 * strength},
        {.type = LightType::point, .position = {0, 2, 0}, .intensity = 4 * strength, .radius = 0.5f}}) {
    scene.lights = {light};
    // The last is found by bounces alone.
    const vec3 found = mean(scene, light.radius > 0 ? 4096 : 256);
    EXPECT_LT(distance(found, 0.96f * pane.base_color), 0.01) << light.angle << ' ' << light.position.y;
  }
}

TEST_P(Radiance, AQuarterWaveFilmCancelsGreenAndAHalfWaveOneDoesNot) {
  Material coated{
      .base_color = vec3(0), .roughness = 0, .iridescence = 1, .iridescence_ior = std::sqrt(1.5f)};
  for (const int quarters : {1, 2}) {
    coated.iridescence_thickness = vec2(float(quarters) * 545 / 4 / coated.iridescence_ior);
    Scene scene = floor_scene(coated);
    scene.environment.color = vec3(1);
    EXPECT_NEAR(mean(scene).g, quarters == 1 ? 0 : 0.04, 0.003);
  }
}

TEST_P(Radiance, TheMirrorTermComesOffTheTop) {
  Material material = lambertian(vec3(0));
  material.mirror = {0.6f, 0.3f, 0};
  Scene scene = floor_scene(material);
  scene.environment.color = vec3(1);
  EXPECT_LT(distance(vec3(mean(scene)), material.mirror), 1e-4);
}

TEST_P(Radiance, TheClampSparesDirectLight) {
  Scene scene = empty_scene();
  add_object(scene, sphere_mesh(1, false), emissive(vec3(1), vec3(0.5f)), moved({0, 0, 3}, dvec3(3)));
  scene.render.clamp = 1e-4f;
  EXPECT_NEAR(mean(scene).r, 1.5, 0.01);
}

}  // namespace
}  // namespace raykiln
