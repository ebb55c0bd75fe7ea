// A body that absorbs nothing vanishes under an even sky.
#include "support/devices.h"
#include "test_materials.h"
#include "test_scenes.h"

namespace raykiln {
namespace {

class Furnace : public DeviceTest {
 protected:
  /// The sphere's middle, and its rim.
  static void expect_to_vanish(const Material& material, bool sample_the_sky = false) {
    Scene scene = empty_scene();
    scene.render.bounces = 200;
    scene.environment.color = vec3(1);
    if (sample_the_sky) scene.environment.map = std::make_shared<FloatImage>(ivec2(8, 4), vec4(1));
    add_object(scene, sphere_, material);
    scene.camera.orthographic_height = 0.1f;
    for (const double x : {0.0, 0.6, 0.92}) {
      scene.camera.position.x = scene.camera.target.x = x;
      const vec4 found = mean_of(render_image(device(), with_all_features(scene), 128));
      for (int channel = 0; channel < 3; ++channel)
        EXPECT_NEAR(found[channel], 1, 0.02) << material.name << " at " << x;
    }
  }

  static inline const std::shared_ptr<Mesh> sphere_ = sphere_mesh(4, true);
};
RAYKILN_ON_EVERY_CODE_PATH(Furnace);

TEST_P(Furnace, RoughMaterialsLoseAndGainNothing) {
  for (const Material& material : lossless_materials()) expect_to_vanish(material);
}

TEST_P(Furnace, NorDoTheyWhenTheSkyIsSampledToo) {
  for (const Material& material : lossless_materials()) expect_to_vanish(material, true);
}

TEST_P(Furnace, SmoothMaterialsLoseAndGainNothing) {
  for (Material material : lossless_materials()) {
    material.roughness = material.clearcoat_roughness = 0;
    expect_to_vanish(material);
  }
}

TEST_P(Furnace, SoDoDispersionAndAMirrorLayer) {
  Material prism = glass(0);
  prism.name = "prism";
  prism.dispersion = 2;
  expect_to_vanish(prism);
  expect_to_vanish({.name = "mirror", .base_color = vec3(1), .mirror = vec3(0.5f)});
}

TEST_P(Furnace, AThinFilmColoursTheLightButMakesNone) {
  const Material film{.base_color = vec3(1),
                      .roughness = 0.3f,
                      .iridescence = 1,
                      .iridescence_ior = 2,
                      .iridescence_thickness = {0, 300}};
  Scene scene = floor_scene(film);
  scene.environment.color = vec3(1);
  const vec3 found = mean_of(render_image(device(), with_all_features(scene), 64));
  EXPECT_NEAR(max_component(found), 1, 0.02);
  EXPECT_LT(std::min({found.r, found.g, found.b}), 0.95);
}

}  // namespace
}  // namespace raykiln
