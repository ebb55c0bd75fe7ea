// Hundreds of lights, against the sum of their closed forms.
#include <numbers>

#include "support/devices.h"
#include "test_scenes.h"

namespace raykiln {
namespace {

class ManyLights : public DeviceTest {};
RAYKILN_ON_EVERY_CODE_PATH(ManyLights);

/// A ceiling of 20 x 20 lights over the origin of a floor.
Scene lamp_scene(const Material& floor, Light lamp) {
  Scene scene = floor_scene(floor);
  const float intensity = lamp.intensity;
  for (int i = 0; i < 400; ++i) {
    lamp.position = {i % 20 - 10, 0.6 + i % 3 * 0.2, i / 20 - 10};
    lamp.intensity = intensity * float(1 + i % 5);
    scene.lights.push_back(lamp);
  }
  return with_all_features(scene);
}

TEST_P(ManyLights, AddUpWithASizeOrWithout) {
  for (const Light& lamp : {Light{.type = LightType::point, .intensity = 1},
                            Light{.type = LightType::point, .intensity = 1, .radius = 0.2f},
                            Light{.type = LightType::rect, .intensity = 2500, .size = vec2(0.02f)}}) {
    const Scene scene = lamp_scene(lambertian(vec3(1)), lamp);
    double expected = 0;
    for (const Light& light : scene.lights) {
      const double cosine = normalize(light.position).y;
      expected += light.intensity / lamp.intensity * cosine * (lamp.type == LightType::rect ? cosine : 1) /
                  (std::numbers::pi * dot(light.position, light.position));
    }
    EXPECT_NEAR(mean_of(render_image(device(), scene, 1000)).g / expected, 1, 0.01) << lamp.radius;
  }
}

TEST_P(ManyLights, ShowInAMirror) {
  // The lamp that is straight overhead has an intensity of 1.
  const Scene scene = lamp_scene({.base_color = vec3(1), .metallic = 1, .roughness = 0},
                                 {.type = LightType::point, .intensity = 1, .radius = 0.3f});
  EXPECT_NEAR(mean_of(render_image(device(), scene, 4)).g * std::numbers::pi * 0.09, 1, 1e-4);
}

TEST_P(ManyLights, LightGlossAsAFewDo) {
  // Rays in the middle of this lobe look for the lamp, and those at its edge leave it to sampling.
  Scene scene = floor_scene({.base_color = vec3(1), .metallic = 1, .roughness = 0.22f});
  scene.lights = {{.type = LightType::point, .position = {0, 1, 0}, .radius = 0.4f}};
  const float alone = mean_of(render_image(device(), with_all_features(scene), 256)).g;
  for (int i = 0; i < 20; ++i)
    scene.lights.push_back(
        {.type = LightType::point, .position = {i, -9, 0}, .intensity = 0.01f, .radius = 0.4f});
  EXPECT_NEAR(mean_of(render_image(device(), with_all_features(scene), 256)).g / alone, 1, 0.01);
}

}  // namespace
}  // namespace raykiln
