#include "render/denoise/guides.h"
#include "support/devices.h"
#include "test_scenes.h"

namespace raykiln {
namespace {

class DenoiserGuides : public DeviceTest {};
RAYKILN_ON_EVERY_DEVICE(DenoiserGuides);

TEST_P(DenoiserGuides, ShowWhatLiesBeyondMirrorsAndOnBothSidesOfGlass) {
  // A sheet at 45 degrees stands before a red wall, and reflects a green one.
  const auto guide_for = [](const Material& sheet) {
    Scene scene = empty_scene();
    scene.camera.orthographic_height = 0.1f;
    add_object(scene, quad_mesh(vec3(0), {1, 0, -1}, {0, 1, 0}), sheet);
    add_object(scene, quad_mesh({0, 0, -3}, {1, 0, 0}, {0, 1, 0}), lambertian({1, 0, 0}));
    add_object(scene, quad_mesh({2, 0, 0}, {0, 0, 1}, {0, 1, 0}), lambertian({0, 1, 0}));
    DeviceScene uploaded(device(), with_all_features(scene));
    Guides guides(device(), uploaded);
    guides.restart({{ivec2(8), ivec2(1)}});
    guides.follow(1, 1);
    return guides.sums().read<RkGuide>()[0];
  };
  for (const Material& mirror :
       {Material{.base_color = vec3(0.8f), .metallic = 1, .roughness = 0}, Material{.mirror = vec3(0.8f)}}) {
    const RkGuide guide = guide_for(mirror);
    EXPECT_LT(distance(vec3(guide.albedo), vec3(0, 0.8f, 0)), 1e-4);
    EXPECT_LT(distance(vec3(guide.normal), vec3(-1, 0, 0)), 1e-3);
    EXPECT_NEAR(guide.normal.w, 6, 1e-3);
  }
  Material clear = glass(0);
  clear.thin_walled = true;
  constexpr float fresnel = 0.0502f;
  const RkGuide guide = guide_for(clear);
  EXPECT_LT(distance(vec3(guide.albedo), vec3(1 - fresnel, fresnel, 0)), 1e-3);
  EXPECT_LT(distance(vec3(guide.normal), vec3(-fresnel, 0, 1 - fresnel)), 1e-3);
  EXPECT_NEAR(guide.normal.w, 7, 0.01);
}

}  // namespace
}  // namespace raykiln
