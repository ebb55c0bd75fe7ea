#include <cmath>
#include <numbers>

#include "gltf_builder.h"
#include "io/load_scene.h"

namespace raykiln {
namespace {

/// A wall at z = 0 fills the view of a camera at z = 1.
class Exposure : public GltfTest {
 protected:
  Exposure() {
    set_attribute("POSITION", add_floats({-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0}, 3));
    set_indices({0, 1, 2, 0, 2, 3});
    set_material(
        R"({"name": "wall", "doubleSided": true, "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.5, 0.5, 1]}})");
    set("/cameras", R"([{"type": "perspective", "perspective": {"yfov": 0.2}}])");
    set("/nodes/-", R"({"camera": 0, "translation": [0, 0, 1]})");
    set("/scenes/0/nodes", "[0, 1]");
  }

  void add_node(const std::string& json) {
    set("/nodes/-", json);
    set("/scenes/0/nodes/-", nodes_++);
  }
  /// It shines along -Z.
  void add_light(const std::string& type, double intensity, double z) {
    set("/extensions/KHR_lights_punctual/lights/-",
        fmt::format(R"({{"name": "{0}", "type": "{0}", "intensity": {1}}})", type, intensity));
    add_node(fmt::format(
        R"({{"translation": [0, 0, {}], "extensions": {{"KHR_lights_punctual": {{"light": {}}}}}}})", z,
        lights_++));
  }
  void set_intensity(double intensity) {
    set("/extensions/KHR_lights_punctual/lights/0/intensity", fmt::format("{}", intensity));
  }
  /// Five more walls, up to z = 2.
  void close_the_room() {
    add_node(R"({"mesh": 0, "translation": [0, 0, 2]})");
    for (const int side : {-1, 1}) {
      add_node(fmt::format(R"({{"mesh": 0, "translation": [{}, 0, 1], "rotation": [0, 1, 0, 1]}})", side));
      add_node(fmt::format(R"({{"mesh": 0, "translation": [0, {}, 1], "rotation": [1, 0, 0, 1]}})", side));
    }
  }
  /// A copy of the wall that only glows, behind the camera.
  void add_panel(double radiance, double scale) {
    set("/materials/1", fmt::format(R"({{"name": "panel", "doubleSided": true, "emissiveFactor": [1, 1, 1],
        "extensions": {{"KHR_materials_emissive_strength": {{"emissiveStrength": {}}}}}}})",
                                    radiance));
    set("/meshes/1", R"({"primitives": [{"attributes": {"POSITION": 1}, "indices": 2, "material": 1}]})");
    add_node(fmt::format(R"({{"mesh": 1, "translation": [0, 0, 10], "scale": [{0}, {0}, 1]}})", scale));
  }

  Scene scene(const std::vector<std::string>& sets = {}) const {
    return load_scene({folder.write("model.glb", glb())}, sets);
  }
  float exposure(const std::vector<std::string>& sets = {}) const { return scene(sets).film.exposure; }
  /// The exposure at which the wall, under this irradiance, is a light grey.
  static double best_for(double irradiance) { return std::log2(0.3 / (0.5 * irradiance / std::numbers::pi)); }

  static constexpr double rounding = 0.3;

 private:
  int nodes_ = 2, lights_ = 0;
};

TEST_F(Exposure, SuitsASunOfAnyStrengthAndSaysSo) {
  add_light("directional", 1, 0);
  for (const double lux : {1e-3, 683.0, 1e5}) {
    set_intensity(lux);
    const Scene metered = scene();
    EXPECT_NEAR(metered.film.exposure, best_for(lux), rounding) << lux;
    EXPECT_EQ(metered.lights[0].intensity, float(lux));
    EXPECT_THAT(metered.warnings,
                ElementsAre(HasSubstr(fmt::format("exposure is set to {:+}", metered.film.exposure))));
  }
}

TEST_F(Exposure, LightsThatLookRightAsTheyAreKeepExposure0) {
  add_light("directional", 1, 0);
  for (const double lux : {0.5, 1.0, 5.0}) {
    set_intensity(lux);
    EXPECT_EQ(exposure(), 0) << lux;
    EXPECT_THAT(scene().warnings, IsEmpty());
  }
}

TEST_F(Exposure, OneThatIsGivenWins) {
  add_light("point", 5435, 3);
  EXPECT_NEAR(exposure(), best_for(5435 / 9.0), rounding);
  EXPECT_EQ(exposure({"film.exposure=0"}), 0);
  EXPECT_EQ(exposure({"film.exposure=-2"}), -2);
  EXPECT_THAT(scene({"film.exposure=0"}).warnings, IsEmpty());
  EXPECT_EQ(exposure({"kernel.name=ao"}), 0);
}

TEST_F(Exposure, IsTheSameForEveryViewSizeAndScale) {
  add_light("spot", 5435, 3);
  for (const char* change : {"camera.position=[0,0,-9]", "render.size=[30,90]", "render.seed=5",
                             "model.scale=100", "model.up=z", "ground.visible=true"})
    EXPECT_EQ(exposure({change}), exposure()) << change;
}

TEST_F(Exposure, IsOneForAWholeAnimationAndSuitsItsBrightPart) {
  add_light("directional", 0, 0);
  set("/animations", fmt::format(R"([{{"samplers": [{{"input": {}, "output": {}, "interpolation": "STEP"}}],
      "channels": [{{"sampler": 0, "target": {{"path": "pointer", "extensions": {{"KHR_animation_pointer":
      {{"pointer": "/extensions/KHR_lights_punctual/lights/0/intensity"}}}}}}}}]}}])",
                                 add_accessor(raw_bytes<float>({0, 1, 4}), 5126, "SCALAR", 3),
                                 add_accessor(raw_bytes<float>({0, 1000, 1000}), 5126, "SCALAR", 3)));
  EXPECT_NEAR(exposure(), best_for(1000), rounding);
  EXPECT_EQ(exposure({"animation.time=3"}), exposure());
}

TEST_F(Exposure, ASmallChangeOfALightShowsAndALargeOneIsMetered) {
  add_light("point", 5435, 3);
  add_light("directional", 1, 0);
  EXPECT_EQ(exposure({"light.point.intensity=10000"}), exposure());
  EXPECT_NEAR(exposure({"light.point.intensity=543500"}), best_for(543500 / 9.0), rounding);
  EXPECT_EQ(exposure({"light.point.intensity=9"}), 0);
  EXPECT_EQ(exposure({"light.point.visible=false"}), 0);
  EXPECT_EQ(exposure({"model.visible=false"}), 0);
}

TEST_F(Exposure, DimLightsDoNotBurnOutTheScenesOwn) {
  add_light("directional", 1e-3, 0);
  EXPECT_EQ(exposure({"environment.color=1"}), 0);
  EXPECT_EQ(exposure({"light.key.type=sun"}), 0);
}

TEST_F(Exposure, ALampInAClosedRoomIsMeteredWithoutTheSunOutside) {
  add_light("point", 5435, 1);
  close_the_room();
  const float lamp_alone = exposure();
  // The other walls add to the lamp's own light, but less than as much again.
  EXPECT_NEAR(lamp_alone, best_for(5435) - 0.5, 0.5 + rounding);
  add_light("directional", 1e6, 0);
  EXPECT_NEAR(exposure(), lamp_alone, 0.5);
}

TEST_F(Exposure, AClosedRoomWithNoCameraIsMeteredFromInside) {
  add_light("point", 5435, 1);
  close_the_room();
  set("/nodes/1", "{}");
  EXPECT_NEAR(exposure(), best_for(5435), 1);
}

TEST_F(Exposure, AStrongGlowIsMeteredOnlyWhereItBurnsThePicture) {
  add_panel(1e5, 0.5);
  EXPECT_NEAR(exposure(), best_for(1e5 / 100), rounding);
  EXPECT_EQ(exposure({"material.panel.emission=200"}), 0);
  set("/nodes/2/scale", "[0.01, 0.01, 1]");
  EXPECT_EQ(exposure(), 0);
}

}  // namespace
}  // namespace raykiln
