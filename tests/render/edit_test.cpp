#include <random>

#include "support/devices.h"
#include "test_scenes.h"

namespace raykiln {
namespace {

class Edits : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (IsSkipped()) return;
    scene.render.size = {32, 32};
    scene.environment.color = vec3(0.5f);
    scene.bounds = {dvec3(-2), dvec3(2)};
    for (int i = 0; i < 6; ++i) add(3);
    scene.materials[scene.objects.back().materials[0]].emission = vec3(3);
    tracer.emplace(device(), scene, &cache);
    render(*tracer);
  }

  double uniform() { return std::uniform_real_distribution<double>(-1, 1)(random); }
  dmat4 somewhere() { return moved({uniform(), uniform(), uniform()}, dvec3(0.4)); }

  /// Gives it a material and an id of its own.
  Object& add(int levels) { return add(sphere_mesh(levels, true)); }
  Object& add(std::shared_ptr<const Mesh> mesh) {
    scene.materials.push_back(lambertian(abs(vec3(uniform(), uniform(), uniform()))));
    return scene.objects.emplace_back(Object{.mesh = std::move(mesh),
                                             .transform = somewhere(),
                                             .materials = {uint32_t(scene.materials.size() - 1)},
                                             .id = ++last_id});
  }

  FloatImage render(PathTracer& renderer) const {
    renderer.restart(scene, {{ivec2(0), scene.render.size}});
    const auto frame = device().create_texture({});
    while (renderer.samples() < 4) renderer.advance({1 << 22, 4}, *frame);
    return resolve_image(device(), renderer, scene.render.size);
  }

  /// The triangles that were put into BVHs for the image of the scene as it stands.
  size_t built_for_next_image() {
    const size_t before = cache.built_triangles();
    const FloatImage edited = render(*tracer);
    const size_t built = cache.built_triangles() - before;
    PathTracer fresh(device(), scene);
    const FloatImage truth = render(fresh);
    // An instance's rays are rounded otherwise, which may send a path another way.
    int different = 0;
    for (size_t i = 0; i < truth.pixels.size(); ++i)
      different += distance(edited.pixels[i], truth.pixels[i]) > 1e-3f;
    EXPECT_LE(different, 2);
    return built;
  }

  DeviceScene& uploaded() { return tracer->device_scene(); }

  static constexpr size_t first = 1;  ///< The object before it turns the switches on.
  std::mt19937 random{1};
  Id last_id = 0;
  Scene scene = with_all_features(empty_scene());
  GeometryCache cache;
  std::optional<PathTracer> tracer;
};
RAYKILN_ON_EVERY_DEVICE(Edits);

TEST_P(Edits, BuildNoOtherObjectsBvhBeforeTheNextImage) {
  const size_t small = add(2).mesh->triangles.size(), large = scene.objects[first].mesh->triangles.size();
  EXPECT_FALSE(tracer->is_quick_change(scene));
  EXPECT_EQ(built_for_next_image(), small);

  scene.objects[first].transform = somewhere();
  tracer->preparation_for(scene)();
  EXPECT_TRUE(tracer->is_quick_change(scene));
  EXPECT_EQ(built_for_next_image(), 0) << "the preparation built it";
  scene.objects[first + 1].transform = somewhere();
  EXPECT_EQ(built_for_next_image(), large);
  scene.objects[first + 1].transform = somewhere();
  EXPECT_EQ(built_for_next_image(), 0);

  scene.objects.erase(scene.objects.begin() + first + 2);
  scene.objects[first + 2].visible = false;
  EXPECT_TRUE(tracer->is_quick_change(scene));
  EXPECT_EQ(built_for_next_image(), 0);

  // Two of the first six and the new one are merged. Those that moved remain instances.
  uploaded().start_merging();
  uploaded().update_and_merge(scene, true);
  EXPECT_EQ(uploaded().geometry().merged()->triangles.size(), 2 * large + small);
  scene.objects[first].transform = somewhere();
  EXPECT_EQ(built_for_next_image(), 0);
}

TEST_P(Edits, InAnyOrderGiveTheImageOfAFreshStart) {
  for (int step = 0; step < 60 && !HasFailure(); ++step) {
    const size_t index = first + random() % (scene.objects.size() - first);
    Object& object = scene.objects[index];
    Material& material = scene.materials[object.materials[0]];
    const auto edit = random() % 10;
    SCOPED_TRACE(fmt::format("step {}, edit {}", step, edit));
    if (edit == 0) add(int(random() % 4));
    if (edit == 1) add(object.mesh);
    if (edit == 2 && scene.objects.size() > first + 3) scene.objects.erase(scene.objects.begin() + index);
    if (edit == 3) object.transform = somewhere();
    if (edit == 4) object.visible = !object.visible;
    if (edit == 5) material.emission = vec3(3) - material.emission;
    if (edit == 6)
      material = {.base_color = material.base_color, .alpha = float(step % 2), .alpha_mode = AlphaMode::mask};
    if (edit == 7) {
      const auto painted = sphere_mesh(1, true);
      painted->colors.assign(painted->positions.size(), {1, 0.2f, 0.2f, 1});
      add(painted);
    }
    if (edit == 8) uploaded().start_merging();
    if (edit == 9) uploaded().update_and_merge(scene, true);
    built_for_next_image();
  }
}

TEST_P(Edits, PackTheLightsOnlyForAMaterialThatEmits) {
  const int packings = uploaded().work().light_packings;
  scene.materials[scene.objects[first].materials[0]].base_color = {1, 0, 0};
  built_for_next_image();
  scene.objects.erase(scene.objects.begin() + first + 1);
  built_for_next_image();
  EXPECT_EQ(uploaded().work().light_packings, packings);
  scene.materials[scene.objects.back().materials[0]].emission = {0, 4, 0};
  built_for_next_image();
  EXPECT_EQ(uploaded().work().light_packings, packings + 1);
}

TEST_P(Edits, UploadOnlyANewTexture) {
  const auto texture = [&](size_t object, int side, u8vec4 color) {
    scene.materials[scene.objects[object].materials[0]].map(MapSlot::base_color).image =
        side > 0 ? std::make_shared<TextureImage>(ByteImage(ivec2(side), color)) : nullptr;
    const size_t before = uploaded().work().uploaded_texels;
    built_for_next_image();
    return uploaded().work().uploaded_texels - before;
  };
  EXPECT_EQ(texture(first + 2, 8, {255, 0, 0, 255}), 64);
  EXPECT_EQ(texture(first, 3, {0, 255, 0, 255}), 9) << "the other moves up";
  EXPECT_EQ(texture(first + 1, 5, {0, 0, 255, 255}), 25);
  EXPECT_EQ(texture(first, 0, {}), 0);
}

}  // namespace
}  // namespace raykiln
