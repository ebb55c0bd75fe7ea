// A sample depends on the scene, the seed, the pixel and its index, and on nothing else.
#include "support/devices.h"
#include "test_materials.h"
#include "test_scenes.h"

namespace raykiln {
namespace {

Scene still_life() {
  Scene scene = floor_scene({.base_color = {0.7f, 0.5f, 0.3f}});
  const auto ball = sphere_mesh(2, true);
  const auto materials = lossless_materials();
  for (size_t i = 0; i < materials.size(); ++i)
    add_object(scene, ball, materials[i], moved({double(i % 5) - 2, 0.4, 1 - int(i / 5)}, dvec3(0.4)));
  scene.materials[8].attenuation_color = scene.materials[8].scatter_color = {0.3f, 0.6f, 0.9f};
  add_object(scene, quad_mesh({0, 3, 0}, {1, 0, 0}, {0, 0, 1}), emissive({4, 3, 2}));
  scene.lights = {{.direction = {1, -2, -1}, .intensity = 1}};
  scene.environment.color = vec3(0.3f);
  scene.render = {.size = {37, 22}, .bounces = 20};
  scene.camera = {.position = {0, 3, 4}};
  return with_all_features(scene);
}

class Schedules : public DeviceTest {
 protected:
  static FloatImage render_in_slices(Renderer& renderer, const Scene& scene, SampleRange range, int samples,
                                     uint64_t paths) {
    renderer.restart(scene, range);
    const auto frame = device().create_texture({});
    while (renderer.advance({paths, samples}, *frame) > 0) paths = paths * 3 / 2;
    EXPECT_EQ(renderer.stats().paths, range.region.pixels() * samples);
    return resolve_image(device(), renderer, range.region.size);
  }
};
RAYKILN_ON_EVERY_CODE_PATH(Schedules);

TEST_P(Schedules, SlicesRegionsAndSharesChangeNothing) {
  if (GetParam() == DeviceSlot::cpu_as_gpu && device().info().driver.starts_with("Intel"))
    GTEST_SKIP() << "with Intel's vectoriser, a thread's last bits depend on its neighbours";
  Scene scene = still_life();
  const Region all{{0, 0}, scene.render.size};
  PathTracer tracer(device(), scene);
  const FloatImage whole = render_in_slices(tracer, scene, {all}, 8, 1 << 20);
  EXPECT_EQ(render_in_slices(tracer, scene, {all}, 8, 100).pixels, whole.pixels);

  const FloatImage part = render_in_slices(tracer, scene, {{{5, 3}, {11, 7}}}, 8, 1 << 20);
  for (int y = 0; y < 7; ++y)
    for (int x = 0; x < 11; ++x) ASSERT_EQ(part.at(x, y), whole.at(x + 5, y + 3));

  FloatImage merged = render_in_slices(tracer, scene, {all, 0}, 2, 1 << 20);
  const FloatImage rest = render_in_slices(tracer, scene, {all, 2}, 6, 1 << 20);
  for (size_t i = 0; i < merged.pixels.size(); ++i)
    merged.pixels[i] = mix(merged.pixels[i], rest.pixels[i], 0.75f);
  EXPECT_LT(difference_between(merged, whole), 1e-6);

  scene.render.seed = 1;
  EXPECT_GT(difference_between(render_in_slices(tracer, scene, {all}, 8, 1 << 20), whole), 0.02);
}

TEST_P(Schedules, TheWavefrontFollowsTheSamePathsAsTheLoop) {
  const Scene scene = still_life();
  const FloatImage loop = render_image(device(), scene, 1, Scheduling::loop);
  const FloatImage wavefront = render_image(device(), scene, 1, Scheduling::wavefront);
  // Rounding sends a rare path another way.
  size_t alike = 0;
  for (size_t i = 0; i < loop.pixels.size(); ++i)
    alike += distance(loop.pixels[i], wavefront.pixels[i]) < 2e-3 * length(loop.pixels[i]);
  EXPECT_GT(alike, 0.99 * loop.pixels.size());
  EXPECT_GT(mean_of(loop).r, 0.2);
}

TEST_P(Schedules, BothCountTheRaysThatTheyTrace) {
  // A camera ray, a shadow ray and one bounce into the sky.
  Scene scene = floor_scene(lambertian(vec3(1)));
  scene.lights = {{}};
  scene = with_all_features(scene);
  for (const Scheduling scheduling : {Scheduling::loop, Scheduling::wavefront}) {
    PathTracer tracer(device(), scene, nullptr, scheduling);
    render_in_slices(tracer, scene, {{{0, 0}, scene.render.size}}, 5, 300);
    EXPECT_EQ(tracer.stats().rays, 3 * 5 * 256);
  }
}

TEST_P(Schedules, AnEditGivesTheImageOfAFreshStart) {
  Scene scene = still_life();
  const SampleRange range{{{0, 0}, scene.render.size}};
  PathTracer edited(device(), scene);
  const FloatImage before = render_in_slices(edited, scene, range, 2, 1 << 20);
  scene.objects[2].transform[3].y += 0.5;
  scene.objects[3].visible = false;
  scene.materials[4].emission = {0, 2, 0};
  scene.lights[0].color = {1, 0, 0};
  ASSERT_TRUE(edited.is_quick_change(scene));
  PathTracer fresh(device(), scene);
  const FloatImage after = render_in_slices(edited, scene, range, 2, 1 << 20);
  EXPECT_EQ(after.pixels, render_in_slices(fresh, scene, range, 2, 1 << 20).pixels);
  EXPECT_NE(after.pixels, before.pixels);
  scene.objects[0].transform[3].y -= 1;
  EXPECT_FALSE(edited.is_quick_change(scene));
}

TEST_P(Schedules, OnlyRepeatedMeshesAreInstanced) {
  Scene scene = empty_scene();
  const auto ball = sphere_mesh(3, true);
  add_object(scene, ball, {});
  EXPECT_EQ(DeviceScene(device(), scene).defines().at("RK_HAS_INSTANCES"), "0");
  for (int i = 1; i < 100; ++i) add_object(scene, ball, {}, moved({3 * i, 0, 0}));
  EXPECT_EQ(DeviceScene(device(), scene).geometry().end().triangle, ball->triangles.size());
}

/// Pixel by pixel, two devices with unrelated seeds may differ only as two seeds on one device do.
void expect_statistically_alike(compute::Device& first, compute::Device& second) {
  Scene scene = still_life();
  constexpr int runs = 16;
  std::vector<dvec2> sums(scene.render.size.x * scene.render.size.y), squares(sums.size());
  for (int run = 0; run < 2 * runs; ++run) {
    scene.render.seed = run;
    const FloatImage image = render_image(run % 2 ? first : second, scene, 64);
    for (size_t i = 0; i < sums.size(); ++i) {
      const double value = luminance(image.pixels[i]);
      sums[i][run % 2] += value;
      squares[i][run % 2] += value * value;
    }
  }
  double total_difference = 0, total_variance = 0, squared_scores = 0;
  for (size_t i = 0; i < sums.size(); ++i) {
    const dvec2 variances = (squares[i] - sums[i] * sums[i] / double(runs)) / double(runs * (runs - 1));
    const double difference = (sums[i].x - sums[i].y) / runs, variance = variances.x + variances.y + 1e-10;
    total_difference += difference;
    total_variance += variance;
    squared_scores += difference * difference / variance;
  }
  EXPECT_LT(std::abs(total_difference), 4 * std::sqrt(total_variance));
  EXPECT_LT(squared_scores / sums.size(), 1.3);
}

TEST(BackEnds, CudaAgreesWithOpenClStatistically) {
  compute::Device* cuda = slot_device(DeviceSlot::cuda);
  if (!cuda) GTEST_SKIP() << "no cuda device";
  for (const DeviceSlot slot : {DeviceSlot::opencl_gpu, DeviceSlot::cpu})
    if (compute::Device* other = slot_device(slot)) expect_statistically_alike(*cuda, *other);
}

}  // namespace
}  // namespace raykiln
