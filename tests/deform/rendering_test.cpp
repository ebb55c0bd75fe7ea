#include <numbers>
#include <numeric>

#include "deform_fixture.h"
#include "render/denoise/guides.h"
#include "render/denoise/inspector.h"
#include "render/path/path_tracer.h"
#include "render/renderer.h"

namespace raykiln {
namespace {

class Playing : public DeformTest {
 protected:
  /// The premultiplied pixels, row by row.
  static std::vector<vec4> image(Renderer& renderer, const Scene& scene, int first_sample, int samples,
                                 uint64_t slice = 1 << 20) {
    const SampleRange range{{{0, 0}, scene.render.size}, first_sample};
    const auto frame = device().create_texture({.size = {scene.render.size, 1}});
    renderer.restart(scene, range);
    while (renderer.samples() < samples) renderer.advance({slice, samples}, *frame);
    renderer.present(*frame);
    std::vector<vec4> pixels(range.region.pixels());
    frame->read({&pixels[0].x, 4 * pixels.size()});
    return pixels;
  }

  /// The first object follows one node with this track.
  static void animate(Scene& scene, Track track) {
    Animation animation{{NodeState{.weights = {0}}}, {{0}}, {{"clip", {track}, track.times.back()}}};
    scene.objects[0].attachment = std::make_shared<Attachment>();
    scene.players.push_back(
        {.animation = std::make_shared<Animation>(animation), .clips = {0}, .objects = {{0}}});
    scene.environment.color = vec3(0);
    set_time(scene, 0);
  }

  /// Straight down on `centre`, with parallel rays.
  static void look_down(Scene& scene, dvec3 centre, float height, ivec2 size) {
    scene.render.size = size;
    scene.camera = {.position = centre + dvec3(0, 0.25, 0),
                    .target = centre,
                    .up = {0, 0, -1},
                    .orthographic_height = height};
  }

  /// An emissive unit square that goes from x = 0 to x = 4 in a second, half way.
  static Scene sliding_square() {
    Scene scene = scene_of(std::make_shared<Mesh>(level_grid(1)));
    scene.materials[0].emission = vec3(1);
    animate(scene, {0, TrackTarget::translation, Interpolation::linear, {0, 1}, {0, 0, 0, 4, 0, 0}, 3});
    look_down(scene, {2.5, 0, 0.5}, 1, {5, 1});
    set_time(scene, 0.5);
    return scene;
  }
};

TEST_P(Playing, MotionBlurSpreadsAnObjectAndRepeatsExactly) {
  Scene scene = sliding_square();
  const auto renderer = make_renderer(device(), scene);
  const auto sharp = image(*renderer, scene, 0, 8);
  EXPECT_NEAR(sharp[2].x, 1, 1e-5);
  EXPECT_EQ(sharp[1].x, 0);

  scene.shutter = 1;
  ASSERT_TRUE(renderer->is_quick_change(scene));
  const auto whole = image(*renderer, scene, 0, 512);
  const auto early = image(*renderer, scene, 0, 448), late = image(*renderer, scene, 448, 64, 2);
  for (int x = 0; x < 5; ++x) {
    // Three standard errors of 512 samples that each hit or miss.
    EXPECT_NEAR(whole[x].x, x % 4 == 0 ? 0.125 : 0.25, 0.058);
    EXPECT_NEAR(whole[x].x, (7 * early[x].x + late[x].x) / 8, 1e-5);
  }
}

TEST_P(Playing, GuidesAreBlurredAsTheFilmIs) {
  Scene scene = sliding_square();
  scene.shutter = 1;
  PathTracer tracer(device(), scene);
  const auto film = image(tracer, scene, 0, 32);
  Guides guides(device(), tracer.device_scene());
  guides.restart({{{0, 0}, scene.render.size}}, tracer.blurred_scene());
  guides.follow(5 * 32, 5 * 32);
  const auto sums = guides.sums().read<RkGuide>();
  EXPECT_GT(film[1].x, 0.1);
  for (int x = 0; x < 5; ++x) EXPECT_NEAR(sums[x].albedo.x / 32, film[x].x, 1e-5) << x;
}

TEST_P(Playing, APickSaysWhereThePointLiesAtRest) {
  Mesh mesh = level_grid(2);
  mesh.rig = hinged_rig(mesh, 5);
  Scene scene = scene_of(std::make_shared<Mesh>(mesh), {{glm::mat4(1), glm::mat4(1)}, {0.5f}});
  look_down(scene, {0.7, 1, 1.2}, 1, {4, 4});
  const DeviceScene uploaded(device(), scene);
  Inspector inspector(device(), uploaded);
  inspector.pick(vec2(0.5f));
  const RkPick pick = inspector.picked();
  EXPECT_LT(distance(dvec3(pick.position) + uploaded.origin(), dvec3(0.7, 0.5, 1.2)), 1e-5);
  EXPECT_LT(distance(dvec3(pick.rest_position) + uploaded.origin(), dvec3(0.7, 0, 1.2)), 1e-5);
  EXPECT_LT(distance(pick.rest_normal, vec3(0, 1, 0)), 1e-3);
}

TEST_P(Playing, AMovingMirrorCastsItsCausticFromWhereEachSampleSeesIt) {
  // It hangs face down over a point light, and rises from y = 2 to 4, so that the light's image goes from 3
  // to 7.
  Scene scene = scene_of(std::make_shared<Mesh>(level_grid(1)));
  scene.materials = {{.base_color = vec3(0), .specular = 0, .mirror = vec3(1)},
                     {.base_color = vec3(1), .specular = 0}};
  scene.objects.push_back({"floor", std::make_shared<Mesh>(level_grid(1)), dmat4(1), {1}});
  animate(scene, {0, TrackTarget::translation, Interpolation::linear, {0, 1}, {0, 2, 0, 0, 4, 0}, 3});
  scene.lights = {{.type = LightType::spot,
                   .position = {0.5, 1, 0.5},
                   .direction = {0, 1, 0},
                   .intensity = 1,
                   .angle = 30}};
  scene.render.bounces = 2;
  look_down(scene, {0.5, 0, 0.5}, 0.2f, {16, 16});
  set_time(scene, 0.5);
  const auto renderer = make_renderer(device(), scene);
  const auto irradiance = [&] {
    const std::vector<vec4> pixels = image(*renderer, scene, 0, 256);
    return std::accumulate(pixels.begin(), pixels.end(), vec4(0)).x / 256 * std::numbers::pi;
  };
  EXPECT_NEAR(irradiance() * 25, 1, 0.04);
  scene.shutter = 1;
  EXPECT_NEAR(irradiance() * 21, 1, 0.04);
}

TEST_P(Playing, AnObjectScaledToNothingIsHiddenByAQuickChange) {
  Scene scene = scene_of(std::make_shared<Mesh>(level_grid(1)));
  animate(scene, {0, TrackTarget::scale, Interpolation::linear, {0, 1}, {0, 0, 0, 1, 0, 1}, 3});
  DeviceScene uploaded(device(), scene);
  EXPECT_EQ(from_above(uploaded, 0.3f, 0.4f).distance, 0);
  set_time(scene, 1);
  ASSERT_TRUE(uploaded.is_quick_change(scene));
  uploaded.update(scene);
  EXPECT_NEAR(from_above(uploaded, 0.3f, 0.4f).distance, 10, 1e-4);
}

TEST_P(Playing, AMaterialStartsToGlowAndGainsALobeWithNoNewKernels) {
  Scene scene = scene_of(std::make_shared<Mesh>(level_grid(3)));
  Mesh hanging = level_grid(2);
  for (vec3& point : hanging.positions) point.y = 1;
  scene.objects.push_back({"lamp", std::make_shared<Mesh>(hanging), dmat4(1), {1}});
  const auto glow = [](const double* numbers, const AnimatedValue<Material>&, Material& material) {
    material.emission = vec3(material.diffuse_transmission = float(*numbers));
  };
  scene.materials.push_back({.base_color = vec3(0), .specular = 0, .animated = {{.set = glow}}});
  const Track fade{0, TrackTarget::numbers, Interpolation::linear, {0, 1}, {0, 1}, 1};
  scene.players.push_back(
      {.animation = std::make_shared<Animation>(Animation{.clips = {{"clip", {fade}, 1}}, .numbers = {0}}),
       .clips = {0},
       .materials = {1}});
  scene.environment.color = vec3(0);
  scene.render.bounces = 1;
  look_down(scene, {1, 0, 1}, 1e-3f, {1, 1});
  const auto renderer = make_renderer(device(), scene);
  EXPECT_EQ(image(*renderer, scene, 0, 4)[0].x, 0);
  const double form_factor = 4 / std::numbers::pi * std::sqrt(0.5) * std::atan(std::sqrt(0.5));
  set_time(scene, 1);
  ASSERT_TRUE(renderer->is_quick_change(scene));
  EXPECT_NEAR(image(*renderer, scene, 0, 4096)[0].x, form_factor, 0.005);
  set_time(scene, 0.5);
  scene.shutter = 1;
  EXPECT_NEAR(image(*renderer, scene, 0, 1024)[0].x, form_factor / 2, 0.01);
}

TEST_P(Playing, AnEmissiveMeshLightsTheSceneFromWhereItIsNow) {
  // Each goes from a unit square on the floor, or from nothing, to a square of side 2 that hangs 1 above.
  Mesh morphing = level_grid(1);
  Rig rig{morphing.positions};
  for (const vec3 point : morphing.positions) {
    rig.skin.end_list();
    rig.shifts.add_list(std::vector<MorphShift>{{point + vec3(0, 1, 0), 0, vec4(0), vec4(0)}});
  }
  morphing.rig = std::make_shared<Rig>(rig);
  Mesh hanging = level_grid(1);
  for (vec3& point : hanging.positions) point.y = 1;
  const Track morph{0, TrackTarget::weights, Interpolation::linear, {0, 1}, {0, 1}, 1};
  const Track growth{0, TrackTarget::scale, Interpolation::linear, {0, 1}, {0, 0, 0, 2, 1, 2}, 3};
  for (const auto& [mesh, track] : {std::pair{std::make_shared<const Mesh>(morphing), morph},
                                    {subdivide(morphing, {2}), morph},
                                    {std::make_shared<const Mesh>(hanging), growth}}) {
    Scene scene = scene_of(std::make_shared<Mesh>(level_grid(3)));
    scene.materials.push_back({.base_color = vec3(0), .specular = 0, .emission = vec3(1)});
    scene.objects.insert(scene.objects.begin(), Object{"lamp", mesh, dmat4(1), {1}});
    animate(scene, track);
    scene.render.bounces = 1;
    look_down(scene, {1, 0, 1}, 1e-3f, {1, 1});
    const auto renderer = make_renderer(device(), scene);
    set_time(scene, 1);
    ASSERT_TRUE(renderer->is_quick_change(scene));
    const float lit = image(*renderer, scene, 0, 4096)[0].x;
    // The form factor of that square, from below its middle.
    EXPECT_NEAR(lit, 4 / std::numbers::pi * std::sqrt(0.5) * std::atan(std::sqrt(0.5)), 0.005);
    EXPECT_EQ(lit, image(*make_renderer(device(), scene), scene, 0, 4096)[0].x);
  }
}

RAYKILN_ON_EVERY_DEVICE(Playing);

}  // namespace
}  // namespace raykiln
