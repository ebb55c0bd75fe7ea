#include <numbers>

#include "gltf_builder.h"
#include "io/load_scene.h"
#include "scene/transforms.h"

namespace raykiln {
namespace {

class GltfPointers : public GltfTest {
 protected:
  GltfPointers() {
    set("/extensionsRequired", R"(["KHR_animation_pointer"])");
    set("/animations", R"([{"samplers": [], "channels": []}])");
    set_material("{}");
  }

  /// From the first half of the values to the second, in a second.
  void animate(const std::string& pointer, const std::vector<float>& values) {
    const int width = int(values.size() / 2);
    add_channel(pointer,
                width == 1 ? add_accessor(raw_bytes(values), 5126, "SCALAR", 2) : add_floats(values, width),
                "LINEAR");
  }
  void animate_visibility(int node, uint8_t first, uint8_t second) {
    add_channel(fmt::format("/nodes/{}/extensions/KHR_node_visibility/visible", node),
                add_accessor(raw_bytes<uint8_t>({first, second}), 5121, "SCALAR", 2), "STEP");
  }
  void add_spot() {
    set("/extensions/KHR_lights_punctual/lights", R"([{"name": "lamp", "type": "spot", "intensity": 0}])");
    set("/nodes/-", R"({"translation": [0, 0, 1], "extensions": {"KHR_lights_punctual": {"light": 0}}})");
    set("/nodes/0/children/-", 1);
  }

  Scene scene_at(double time, const std::vector<std::string>& sets = {}) const {
    return load_at(time, "model.glb", glb(), sets);
  }

  const std::string spot = "/extensions/KHR_lights_punctual/lights/0/";

 private:
  void add_channel(const std::string& pointer, int output, const std::string& interpolation) {
    set("/animations/0/samplers/-",
        fmt::format(R"({{"input": {}, "output": {}, "interpolation": "{}"}})",
                    add_accessor(raw_bytes<float>({0, 1}), 5126, "SCALAR", 2), output, interpolation));
    set("/animations/0/channels/-", fmt::format(R"({{"sampler": {}, "target": {{"path": "pointer",
        "extensions": {{"KHR_animation_pointer": {{"pointer": "{}"}}}}}}}})",
                                                channels_++, pointer));
  }

  int channels_ = 0;
};

TEST_F(GltfPointers, NodesMoveAndSingleWeightsMorph) {
  set("/meshes/0/primitives/0/targets", "[{}, {}]");
  set("/meshes/0/weights", "[0.25, 0]");
  animate("/nodes/0/translation", {0, 0, 0, 0, 4, 0});
  animate("/nodes/0/weights/1", {0, 1});
  const Object object = scene_at(0.5).objects[0];
  EXPECT_TRUE(is_near(object.transform[3], {0, 2, 0}));
  EXPECT_THAT(object.pose.weights, ElementsAre(0.25f, 0.5f));
}

TEST_F(GltfPointers, MaterialFactorsPlayUnlessTheSceneGivesThem) {
  set("/materials", R"([{}, {"name": "paint", "alphaMode": "BLEND", "emissiveFactor": [1, 0.5, 0]}])");
  set("/meshes/0/primitives/0/material", 1);
  animate("/materials/1/pbrMetallicRoughness/baseColorFactor", {1, 0, 0, 1, 0, 0, 1, 0});
  animate("/materials/1/pbrMetallicRoughness/roughnessFactor", {0, 4});
  animate("/materials/1/extensions/KHR_materials_emissive_strength/emissiveStrength", {0, 4});
  animate("/materials/1/extensions/KHR_materials_anisotropy/anisotropyRotation",
          {0, std::numbers::pi_v<float>});
  const Scene scene = scene_at(0.5);
  const Material& played = scene.materials.at(0);
  EXPECT_EQ(played.base_color, vec3(0.5f, 0, 0.5f));
  EXPECT_EQ(played.alpha, 0.5f);
  EXPECT_EQ(played.roughness, 1);
  EXPECT_EQ(played.emission, vec3(2, 1, 0));
  EXPECT_FLOAT_EQ(played.anisotropy_rotation, 90);
  EXPECT_EQ(duration(scene), 1);
  EXPECT_THAT(scene.warnings, IsEmpty());

  const Material held = scene_at(0.5, {"material.paint.base_color=[0,1,0]"}).materials[0];
  EXPECT_EQ(held.base_color, vec3(0, 1, 0));
  EXPECT_EQ(held.alpha, 0.5f);
  EXPECT_EQ(scene_at(0.5, {"model.clip=none"}).materials[0].emission, vec3(1, 0.5f, 0));
}

TEST_F(GltfPointers, ATextureScrollsWithItsOwnScale) {
  add_texture("P6 1 1 255 abc");
  set_material(R"({"pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 0,
                   "extensions": {"KHR_texture_transform": {"scale": [2, 3]}}}}})");
  animate(
      "/materials/0/pbrMetallicRoughness/metallicRoughnessTexture/extensions/KHR_texture_transform/offset",
      {0, 0, 1, 2});
  const Material material = scene_at(0.25).materials[0];
  for (const MapSlot slot : {MapSlot::metallic, MapSlot::roughness}) {
    EXPECT_EQ(material.map(slot).u_row, vec3(2, 0, 0.25f));
    EXPECT_EQ(material.map(slot).v_row, vec3(0, 3, 0.5f));
  }
}

TEST_F(GltfPointers, EachCopyOfAModelPlaysItsOwnClip) {
  animate("/materials/0/pbrMetallicRoughness/metallicFactor", {0, 0.5f});
  folder.write("model.glb", glb());
  const Scene scene = load_scene({folder.write("scene.toml",
                                               "animation.time = 1\n[[model]]\nfile = 'model.glb'\n"
                                               "[[model]]\nfile = 'model.glb'\nclip = 'none'\n")});
  EXPECT_EQ(scene.materials[scene.objects[0].materials[0]].metallic, 0.5f);
  EXPECT_EQ(scene.materials[scene.objects[1].materials[0]].metallic, 1);
}

TEST_F(GltfPointers, ALightFadesInAndGrowsWithItsModel) {
  add_spot();
  animate(spot + "intensity", {0, 4});
  animate(spot + "color", {1, 1, 1, 1, 0, 0});
  animate(spot + "range", {2, 4});
  animate(spot + "spot/innerConeAngle", {0, std::numbers::pi_v<float> / 4});
  const Light light = scene_at(0.5, {"model.scale=3"}).lights.at(0);
  EXPECT_FLOAT_EQ(light.intensity, 18);
  EXPECT_FLOAT_EQ(light.range, 9);
  EXPECT_EQ(light.color, vec3(1, 0.5f, 0.5f));
  EXPECT_FLOAT_EQ(light.angle, 90);
  EXPECT_FLOAT_EQ(light.blend, 0.5f);
  EXPECT_EQ(scene_at(0.5, {"light.lamp.intensity=7"}).lights[0].intensity, 7);
  EXPECT_EQ(scene_at(0.5, {"light.lamp.position=[1,2,3]"}).lights[0].intensity, 2);
}

TEST_F(GltfPointers, ACameraZooms) {
  set("/cameras", R"([{"type": "perspective", "perspective": {"yfov": 1}}])");
  set("/nodes/0/camera", 0);
  animate("/cameras/0/perspective/yfov", {0.1f, std::numbers::pi_v<float> - 0.1f});
  EXPECT_NEAR(scene_at(0.5).camera.fov, 90, 1e-4);
  EXPECT_EQ(scene_at(0.5, {"camera.fov=20"}).camera.fov, 20);
}

TEST_F(GltfPointers, AHiddenTreeAppearsWithItsLights) {
  add_spot();
  set(spot + "intensity", 2);
  set("/nodes/0/extensions/KHR_node_visibility/visible", "false");
  animate_visibility(0, 0, 1);
  for (const double time : {0.5, 1.0}) {
    Scene scene = scene_at(time);
    EXPECT_EQ(make_invertible(scene.objects.at(0).transform), time == 1);
    EXPECT_EQ(scene.lights.at(0).intensity, time == 1 ? 2 : 0);
  }
  EXPECT_EQ(scene_at(1, {"model.clip=none"}).lights[0].intensity, 0);
  set("/nodes/1/extensions/KHR_node_visibility/visible", "false");
  EXPECT_THAT(scene_at(1).lights, IsEmpty());
}

TEST_F(GltfPointers, WhatIsNotPlayedGetsOneWarningAndWhatIsNotThereIsRefused) {
  animate("/materials/0/occlusionTexture/strength", {0, 1});
  EXPECT_THAT(read().warnings, IsEmpty());
  animate("/materials/0/extensions/ACME_fur/length", {0, 1});
  animate("/scenes/0/extras/wind", {0, 1});
  EXPECT_THAT(read().warnings,
              ElementsAre(HasSubstr("/materials/0/extensions/ACME_fur/length and 1 more is not played")));
  animate("/materials/4/alphaCutoff", {0, 1});
  EXPECT_THAT(read_failure(), HasSubstr(R"(KHR_animation_pointer.pointer: index "4" is out of range)"));
}

}  // namespace
}  // namespace raykiln
