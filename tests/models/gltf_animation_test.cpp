#include <cmath>

#include "gltf_builder.h"
#include "io/load_scene.h"

namespace raykiln {
namespace {

class GltfAnimation : public GltfTest {
 protected:
  GltfAnimation() { set("/animations", "[]"); }

  int add_scalars(const std::vector<float>& values) {
    return add_accessor(raw_bytes(values), 5126, "SCALAR", values.size());
  }

  /// A clip of one track.
  void add_clip(int node, const std::string& path, const std::string& interpolation,
                const std::vector<float>& times, const std::vector<float>& values,
                const std::string& name = "") {
    const int input = add_scalars(times);
    const int output =
        path == "weights" ? add_scalars(values) : add_floats(values, path == "rotation" ? 4 : 3);
    set("/animations/-",
        fmt::format(R"({{"name": "{}", "samplers": [{{"input": {}, "output": {}, "interpolation": "{}"}}],
                        "channels": [{{"sampler": 0, "target": {{"node": {}, "path": "{}"}}}}]}})",
                    name, input, output, interpolation, node, path));
  }

  Scene scene_at(double time, std::vector<std::string> sets = {}) const {
    sets.push_back(fmt::format("animation.time={}", time));
    return load_scene({folder.write("model.glb", glb())}, sets);
  }
  /// Where the triangle's corner (1, 0, 0) is.
  dvec3 tip_at(double time, const std::vector<std::string>& sets = {}) const {
    const Object object = posed_objects(scene_at(time, sets).objects)[0];
    return object.transform * dvec4(object.mesh->positions[1], 1);
  }
};

TEST_F(GltfAnimation, KeysAreSteppedOrBlendedAndHoldAtTheEnds) {
  add_clip(0, "translation", "LINEAR", {1, 1.1f, 3.1f}, {0, 1, 0, 0, 2, 0, 0, 6, 0});
  EXPECT_TRUE(is_near(tip_at(0), {1, 1, 0}));
  EXPECT_TRUE(is_near(tip_at(1.6), {1, 3, 0}));
  EXPECT_TRUE(is_near(tip_at(4.7), {1, 6, 0}));
  EXPECT_TRUE(is_near(tip_at(4.7, {"model.loop=true"}), {1, 3, 0}));
  set("/animations/0/samplers/0/interpolation", R"("STEP")");
  EXPECT_TRUE(is_near(tip_at(1.09), {1, 1, 0}));
  EXPECT_TRUE(is_near(tip_at(33 / 30.0), {1, 2, 0}));
}

TEST_F(GltfAnimation, SplinesFollowTheirSlopes) {
  // y = t^3, from t = 1 to t = 3. The outer slopes are unused.
  add_clip(0, "translation", "CUBICSPLINE", {1, 3}, {9, 9, 9, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 9, 9, 9});
  for (const double t : {1.0, 1.5, 2.0, 2.9, 3.0}) EXPECT_TRUE(is_near(tip_at(t), {1, t * t * t, 0})) << t;
}

TEST_F(GltfAnimation, RotationsTakeTheShortWayAtAnEvenPace) {
  const float half = std::sqrt(0.5f);
  add_clip(0, "rotation", "LINEAR", {0, 3}, {0, 0, 0, 1, 0, 0, -half, -half});
  EXPECT_TRUE(is_near(tip_at(1), {std::sqrt(0.75), 0.5, 0}));
}

TEST_F(GltfAnimation, ChildrenCamerasAndLightsRideOnTheirNodes) {
  set("/cameras", R"([{"type": "perspective", "perspective": {"yfov": 1}}])");
  set("/extensions/KHR_lights_punctual/lights", R"([{"type": "spot"}])");
  set("/nodes", R"([{"children": [1, 2]}, {"mesh": 0, "scale": [2, 2, 2]},
                    {"camera": 0, "translation": [0, 0, 5], "extensions": {"KHR_lights_punctual": {"light": 0}}}])");
  add_clip(0, "rotation", "LINEAR", {0, 1}, {0, 0, 0, 1, 0, 1, 0, 1});
  const std::vector<std::string> moved{"model.position=[0,7,0]"};
  EXPECT_TRUE(is_near(tip_at(1, moved), {0, 7, -2}));
  Scene scene = scene_at(0, moved);
  set_time(scene, 1);
  EXPECT_TRUE(is_near(scene.camera.position, {5, 7, 0}));
  EXPECT_TRUE(is_near(camera_axes(scene.camera).forward, {-1, 0, 0}));
  EXPECT_TRUE(is_near(scene.lights[0].position, {5, 7, 0}));
  EXPECT_TRUE(is_near(scene.lights[0].direction, {-1, 0, 0}));
  EXPECT_EQ(scene.camera, scene_at(1, moved).camera);
  EXPECT_TRUE(is_near(scene_at(1, {"camera.position=[1,2,3]"}).camera.position, {1, 2, 3}));
}

TEST_F(GltfAnimation, TargetsMorphBeforeJointsSkin) {
  set_attribute("JOINTS_0",
                add_accessor(raw_bytes<uint8_t>({0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0}), 5121, "VEC4", 3));
  set_attribute("WEIGHTS_0", add_floats({1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}, 4));
  set("/meshes/0/primitives/0/targets",
      fmt::format(R"([{{}}, {{"POSITION": {}}}])", add_floats({0, 0, 0, 0, 0, 2, 0, 0, 0}, 3)));
  set("/skins", R"([{"joints": [1, 2]}])");
  set("/nodes", R"([{"mesh": 0, "skin": 0}, {"translation": [0, 1, 0], "children": [2]}, {}])");
  EXPECT_FALSE(read().objects[0].mesh->deforms());
  add_clip(2, "scale", "LINEAR", {0, 1}, {1, 1, 1, 3, 3, 3});
  add_clip(0, "weights", "LINEAR", {0, 1}, {0, 0, 0, 1});
  EXPECT_TRUE(is_near(tip_at(0.5), {2, 1, 2}));
  EXPECT_TRUE(is_near(tip_at(0.5, {"model.clip=1"}), {1, 1, 1}));
}

TEST_F(GltfAnimation, MorphsOfUvsGetAWarning) {
  set("/meshes/0/primitives/0/targets", R"([{"TEXCOORD_0": 0}])");
  EXPECT_THAT(read().warnings, IsEmpty());
  add_clip(0, "weights", "LINEAR", {0, 1}, {0, 1});
  EXPECT_THAT(read().warnings, ElementsAre(HasSubstr("UVs and colours is not played")));
}

TEST_F(GltfAnimation, ClipsThatClashWithEarlierOnesWaitToBeChosen) {
  set("/nodes/0/translation", "[0, 0, 9]");
  add_clip(0, "translation", "STEP", {0}, {0, 1, 0}, "walk");
  add_clip(0, "translation", "STEP", {0}, {0, 2, 0}, "run");
  EXPECT_TRUE(is_near(tip_at(0), {1, 1, 0}));
  EXPECT_TRUE(is_near(tip_at(0, {"model.clip=run"}), {1, 2, 0}));
  EXPECT_TRUE(is_near(tip_at(0, {"model.clip=none"}), {1, 0, 9}));
  EXPECT_THAT(error_text([&] { scene_at(0, {"model.clip=ran"}); }), HasSubstr(R"(did you mean "run")"));
}

TEST_F(GltfAnimation, TheViewAndTheGroundKeepStill) {
  set("/nodes/0/scale", "[0, 0, 0]");
  add_clip(0, "scale", "LINEAR", {0, 1}, {1, 1, 1, 2, 2, 2});
  const Scene start = scene_at(0, {"ground.visible=true"}), end = scene_at(1, {"ground.visible=true"});
  EXPECT_EQ(start.camera, end.camera);
  EXPECT_EQ(start.objects[1], end.objects[1]);
  EXPECT_NEAR(start.camera.target.y, 1, 0.25);
}

TEST_F(GltfAnimation, DamagedClipsAreRefusedWithTheirPlace) {
  const auto refusal = [&](const std::string& pointer, const std::string& json) {
    set("/animations", "[]");
    add_clip(0, "translation", "LINEAR", {0, 1}, {0, 0, 0, 1, 1, 1});
    set("/animations/0/" + pointer, json);
    return read_failure();
  };
  const auto scalars = [&](const std::vector<float>& values) { return std::to_string(add_scalars(values)); };
  EXPECT_THAT(refusal("samplers/0/input", scalars({2, 1})),
              HasSubstr("animations[0].samplers[0]: its times must rise"));
  EXPECT_THAT(refusal("samplers/0/input", scalars({0, NAN})), HasSubstr("times is not a finite number"));
  EXPECT_THAT(refusal("samplers/0/input", scalars({0, 1, 2})),
              HasSubstr("2 output values, but its 3 keys need 3"));
  EXPECT_THAT(refusal("samplers/0/interpolation", R"("CUBICSPLINE")"), HasSubstr("its 2 keys need 6"));
  EXPECT_THAT(refusal("samplers/0/interpolation", R"("BEZIER")"), HasSubstr(R"("BEZIER" is not STEP)"));
  EXPECT_THAT(refusal("channels/0/sampler", "4"), HasSubstr("channels[0].sampler"));
  EXPECT_THAT(refusal("channels/0/target/node", "4"), HasSubstr("channels[0].target.node"));
  EXPECT_THAT(refusal("channels/0/target/path", R"("color")"), HasSubstr(R"("color" is not translation)"));
  EXPECT_THAT(refusal("channels/0/target/path", R"("rotation")"), HasSubstr("accessors["));
}

}  // namespace
}  // namespace raykiln
