// Learned light tables, guides and roulette must lower the noise, and change nothing else.
#include <numbers>

#include "support/devices.h"
#include "test_scenes.h"

namespace raykiln {
namespace {

/// A white floor under a black roof at height 1, with a square hole straight above the point that is seen.
Scene skylight_scene(float half_hole) {
  Scene scene = floor_scene(lambertian(vec3(1)));
  const float reach = 1000, middle = (reach + half_hole) / 2, half = (reach - half_hole) / 2;
  for (const float side : {-1.0f, 1.0f}) {
    add_object(scene, quad_mesh({side * middle, 1, 0}, {half, 0, 0}, {0, 0, reach}), lambertian(vec3(0)));
    add_object(scene, quad_mesh({0, 1, side * middle}, {half_hole, 0, 0}, {0, 0, half}), lambertian(vec3(0)));
  }
  scene.environment.color = vec3(1);
  scene.render.size = {256, 256};
  return with_all_features(scene);
}

double square_form_factor(double half_side) {
  const double x = half_side / std::hypot(1, half_side);
  return 4 / std::numbers::pi * x * std::atan(x);
}

class Training : public DeviceTest {
 protected:
  /// At this size, samples 0 to 3 come before the first iteration, and another begins at 16.
  static FloatImage four_samples(PathTracer& tracer, const Scene& scene, int first,
                                 uint64_t slice = 1 << 20) {
    const Region region{{100, 100}, {64, 64}};
    tracer.restart(scene, {region, first});
    const auto frame = device().create_texture({});
    while (tracer.prepare({slice, 4}) > 0 || tracer.advance({slice, 4}, *frame) > 0) {
    }
    return resolve_image(device(), tracer, region.size);
  }

  static void expect_gain(const Scene& scene, double expected, double min_gain,
                          Scheduling scheduling = Scheduling::best) {
    PathTracer tracer(device(), scene, nullptr, scheduling);
    const FloatImage before = four_samples(tracer, scene, 0), after = four_samples(tracer, scene, 16);
    const FloatImage truth(after.size, vec4(vec3(float(expected)), 1));
    const double noise_before = difference_between(before, truth), noise = difference_between(after, truth);
    // Five standard errors of the mean of 64 x 64 pixels.
    EXPECT_NEAR(mean_of(before).g, expected, 5 * noise_before / 64);
    EXPECT_NEAR(mean_of(after).g, expected, 5 * noise / 64);
    EXPECT_LT(noise * min_gain, noise_before);
  }
};
RAYKILN_ON_EVERY_CODE_PATH(Training);

TEST_P(Training, FindsTheSkyThroughAWindow) {
  for (const Scheduling scheduling : {Scheduling::loop, Scheduling::wavefront})
    expect_gain(skylight_scene(0.25f), square_form_factor(0.25), 2, scheduling);
}

TEST_P(Training, FindsAMapThroughAWindowWithAPane) {
  Scene scene = skylight_scene(0.25f);
  auto map = std::make_shared<FloatImage>(ivec2(96, 48), vec4(1));
  for (int x = 0; x < 96; ++x) map->at(x, 16) = vec4(100);
  scene.environment.map = map;
  Material pane = glass(0);
  pane.thin_walled = true;
  pane.ior = 1;
  pane.base_color = vec3(0.75f);
  add_object(scene, quad_mesh({0, 1, 0}, {0.25f, 0, 0}, {0, 0, 0.25f}), pane);
  expect_gain(scene, 0.75 * square_form_factor(0.25), 1.5);
}

TEST_P(Training, PicksTheOneLampAmongManyThatIsSeen) {
  Scene scene = skylight_scene(0.25f);
  scene.environment.color = vec3(0);
  add_object(scene, quad_mesh({0, 2, 0}, {0.2f, 0, 0}, {0, 0, 0.2f}), emissive(vec3(1)));
  for (int i = 0; i < 300; ++i)
    add_object(scene, quad_mesh({3 + i % 20, 2, i / 20}, {0.2f, 0, 0}, {0, 0, 0.2f}), emissive(vec3(1)));
  expect_gain(scene, square_form_factor(0.1), 2);
}

TEST_P(Training, GuidesPathsToASmallLitPatch) {
  // A sun from below lights a white square, whose light alone reaches a speck of floor.
  Scene scene = floor_scene(lambertian(vec3(1)));
  add_object(scene, quad_mesh({0, 1, 0}, {0.15f, 0, 0}, {0, 0, 0.15f}), lambertian(vec3(1)));
  scene.lights = {{.direction = {0, 1, 0}, .intensity = float(std::numbers::pi)}};
  scene.objects[0].transform = moved(dvec3(0), dvec3(1e-4));
  scene.render.size = {256, 256};
  scene.render.bounces = 2;
  expect_gain(with_all_features(scene), square_form_factor(0.15), 4);
}

TEST_P(Training, RouletteKeepsTheLightOfLongPaths) {
  Scene scene = empty_scene();
  Material wall = emissive(vec3(0.3f), vec3(0.7f));
  wall.double_sided = true;
  add_object(scene, box_mesh(), wall, moved(dvec3(0), dvec3(5)));
  scene.render.size = {256, 256};
  scene.render.bounces = 40;
  expect_gain(with_all_features(scene), 1, 0.5);
}

TEST_P(Training, IsTheSameHoweverItIsSliced) {
  const Scene scene = skylight_scene(0.5f);
  PathTracer tracer(device(), scene);
  const FloatImage across = four_samples(tracer, scene, 14);
  EXPECT_EQ(four_samples(tracer, scene, 14, 5000).pixels, across.pixels);
  EXPECT_NE(four_samples(tracer, scene, 16).pixels, across.pixels);
}

}  // namespace
}  // namespace raykiln
