// Light through glass and off mirrors, against closed forms and against paths alone.
#include <numbers>

#include "support/devices.h"
#include "test_scenes.h"

namespace raykiln {
namespace {

using std::numbers::pi;

class Photons : public DeviceTest {
 protected:
  static FloatImage render(const Scene& scene, int samples) {
    return render_image(device(), with_all_features(scene), samples);
  }
  static vec3 mean(const Scene& scene, int samples = 64) { return mean_of(render(scene, samples)); }

  /// In each quarter of the image, and in each colour. Returns the share of the light that is caustics.
  static double expect_as_by_paths(Scene scene, double tolerance) {
    const FloatImage image = render(scene, 192);
    scene.render.caustics = Caustics::paths;
    const FloatImage truth = render(scene, 2048);
    for (int quarter = 0; quarter < 4; ++quarter) {
      dvec3 found(0), expected(0);
      const ivec2 half = image.size / 2;
      for (int i = 0; i < half.x * half.y; ++i) {
        const ivec2 at = ivec2(quarter % 2, quarter / 2) * half + ivec2(i % half.x, i / half.x);
        found += dvec3(image.at(at.x, at.y));
        expected += dvec3(truth.at(at.x, at.y));
      }
      EXPECT_NEAR(dot(found, dvec3(1)) / dot(expected, dvec3(1)), 1, tolerance) << quarter;
    }
    EXPECT_LT(max_component(abs(vec3(mean_of(image) / mean_of(truth)) - 1.0f)), tolerance);
    scene.render.caustics = Caustics::off;
    return 1 - mean(scene, 16).g / mean_of(truth).g;
  }
};
RAYKILN_ON_EVERY_CODE_PATH(Photons);

/// The origin of a white floor, beside a mirror in the plane x = 1.
Scene mirror_scene() {
  Scene scene = floor_scene(lambertian(vec3(1)));
  Material mirror = lambertian(vec3(0));
  mirror.mirror = vec3(0.8f, 0.4f, 0.2f);
  add_object(scene, quad_mesh({1, 1, 0}, {0, 0, 1}, {0, 1, 0}), mirror);
  scene.camera.fov = 20;
  scene.render.bounces = 2;
  return scene;
}

/// The floor's radiance from a light of intensity 1.
double lit_from(dvec3 position) { return position.y / std::pow(length(position), 3) / pi; }

TEST_P(Photons, BringEveryKindOfLightOffAMirror) {
  const dvec3 lamp(-0.5, 2, 0), image(2.5, 2, 0), to_mirror = normalize(dvec3(1, 0.8, 0) - lamp);
  const auto expect_reflection = [&](Scene scene, double expected, const char* name) {
    // It shades the floor from the light itself.
    add_object(scene, quad_mesh({-0.25, 0.3, 0}, {0.21f, 0, 0}, {0, 0, 0.2f}), lambertian(vec3(0)));
    const vec3 caustic = mean(scene);
    EXPECT_NEAR(caustic.r / (0.8 * expected), 1, 0.03) << name;
    EXPECT_NEAR(caustic.b / caustic.r, 0.25, 0.01) << name;
  };
  const auto with_light = [](const Light& light) {
    Scene scene = mirror_scene();
    scene.lights.push_back(light);
    return scene;
  };
  expect_reflection(with_light({.type = LightType::point, .position = lamp, .intensity = 1}), lit_from(image),
                    "point");
  expect_reflection(with_light({.type = LightType::point, .position = lamp, .intensity = 1, .radius = 0.01f}),
                    lit_from(image), "sphere");
  expect_reflection(
      with_light(
          {.type = LightType::spot, .position = lamp, .direction = to_mirror, .intensity = 1, .angle = 10}),
      lit_from(image), "spot");
  expect_reflection(with_light({.type = LightType::rect,
                                .position = lamp,
                                .direction = to_mirror,
                                .intensity = 1e4f,
                                .size = {0.01f, 0.01f}}),
                    lit_from(image), "rect");
  for (const float angle : {0.0f, 0.5f})
    expect_reflection(
        with_light({.type = LightType::sun, .direction = to_mirror, .intensity = 1, .angle = angle}),
        -to_mirror.y / pi, "sun");

  Scene mesh = mirror_scene();
  add_object(mesh, quad_mesh(lamp, {0, 0.005f, 0}, {0, 0, 0.005f}), emissive(vec3(1e4f)));
  mesh.materials.back().double_sided = true;
  expect_reflection(mesh, lit_from(image) * to_mirror.x, "mesh");

  // One texel in the direction of -x, 45 degrees up.
  Scene sky = mirror_scene();
  auto map = std::make_shared<FloatImage>(ivec2(257, 130), vec4(0));
  map->at(0, 32) = vec4(1e4f);
  sky.environment = {.color = vec3(1), .map = map};
  expect_reflection(sky, 1e4 * (2 * pi / 257) * (pi / 130) * 0.5 / pi, "sky");
}

TEST_P(Photons, ReachAViewThatIsTinyBesideTheMirror) {
  Scene scene = mirror_scene();
  scene.camera.fov = 0.1f;
  scene.lights.push_back({.type = LightType::point, .position = {-0.5, 2, 0}, .intensity = 1});
  EXPECT_NEAR(mean(scene, 256).r / (lit_from({-0.5, 2, 0}) + 0.8 * lit_from({2.5, 2, 0})), 1, 0.01);
}

TEST_P(Photons, KeepToTheLimitOfBouncesAndAreLeftOutOnRequest) {
  Scene scene = mirror_scene();
  scene.lights.push_back({.type = LightType::point, .position = {-0.5, 2, 0}, .intensity = 1});
  const double direct = lit_from({-0.5, 2, 0});
  for (const Caustics caustics : {Caustics::paths, Caustics::off}) {
    scene.render.caustics = caustics;
    EXPECT_NEAR(mean(scene, 4).r / direct, 1, 0.001);
  }
  scene.render.caustics = Caustics::automatic;
  scene.render.bounces = 1;
  EXPECT_NEAR(mean(scene, 4).r / direct, 1, 0.001);
}

TEST_P(Photons, LightASeabedThatIsSeenThroughTheSea) {
  Scene scene = floor_scene(lambertian(vec3(1)));
  Material water = glass(0);
  water.ior = 1.33f;
  water.attenuation_color = {1, 0.5f, 1};
  add_object(scene, quad_mesh({0, 1, 0}, {500, 0, 0}, {0, 0, -500}), water);
  scene.lights.push_back({.type = LightType::sun, .direction = {0, -1, 0}, .intensity = 1});
  scene.camera = {.position = {0, 3, 0}, .target = {0, 0, 0}, .fov = 5};
  scene.render.bounces = 3;
  scene.render.glass_bounces = 0;
  const vec3 found = mean(scene);
  EXPECT_NEAR(found.r / (std::pow((1 - std::pow(0.33 / 2.33, 2)) / 1.33, 2) / pi), 1, 0.015);
  EXPECT_NEAR(found.g / found.r, 0.25, 0.005);
}

TEST_P(Photons, OfALampUnderWaterAreColouredFromTheStart) {
  const auto green_share = [](const Light& lamp, double depth, bool has_bulb) {
    Scene scene = mirror_scene();
    scene.materials.back().mirror = vec3(1);
    add_object(scene, quad_mesh({-0.25, 0.3, 0}, {0.21f, 0, 0}, {0, 0, 0.2f}), lambertian(vec3(0)));
    Material water = glass(0);
    water.ior = 1;
    water.attenuation_color = {1, 0.5f, 1};
    add_object(scene, quad_mesh({0, depth, 0}, {50, 0, 0}, {0, 0, -50}), water);
    if (has_bulb) add_object(scene, sphere_mesh(4, true), glass(0), moved(lamp.position, dvec3(0.5)));
    scene.lights.push_back(lamp);
    const vec3 caustic = mean(scene);
    return caustic.g / caustic.r;
  };
  const Light point{.type = LightType::point, .position = {-0.5, 2, 0}, .intensity = 1};
  const double way = std::hypot(2.5, 2) + 0.1;
  EXPECT_NEAR(green_share(point, 5, false) / std::exp2(-way), 1, 0.03);
  EXPECT_NEAR(green_share(point, 5, true) / std::exp2(0.5 - way), 1, 0.03);
  // Half of this one is above the water, and its light goes the shorter way in there.
  const Light strip{.type = LightType::rect,
                    .position = point.position,
                    .direction = {1, 0, 0},
                    .intensity = 1e4f,
                    .size = {0.001f, 0.02f}};
  EXPECT_NEAR(green_share(strip, 2, false) / std::exp2(-way), 1, 0.03);
}

/// A point light in the middle of a glass ball of radius 0.5, which no ray from it meets at an angle.
void add_bulb(Scene& scene, dvec3 position, vec3 attenuation = vec3(1)) {
  Material bulb = glass(0);
  bulb.attenuation_color = attenuation;
  bulb.attenuation_distance = 0.5f;
  add_object(scene, sphere_mesh(4, true), bulb, moved(position, dvec3(0.5)));
  scene.lights.push_back({.type = LightType::point, .position = position, .intensity = 1});
}

TEST_P(Photons, CarryALampOutOfItsColouredBulb) {
  Scene scene = floor_scene(lambertian(vec3(1)));
  scene.camera.orthographic_height = 3;
  scene.render.bounces = 1;
  add_bulb(scene, {0, 3, 0}, {1, 0.5f, 1});
  const vec3 found = mean(scene);
  const double unshaded = 4 * std::asin(0.2) / (9 * pi);  // From the solid angle of the square that is seen.
  EXPECT_NEAR(found.r / unshaded, 1, 0.02);
  EXPECT_NEAR(found.g / unshaded, 0.96 * 0.5 / (1 - 0.04 * 0.25), 0.01);
}

TEST_P(Photons, DoNotLeakUnderAWallOfNoThickness) {
  Scene scene = floor_scene(lambertian(vec3(1)));
  add_object(scene, quad_mesh({0, 0, 0}, {40, 0, 13}, {0, 40, 0}), lambertian(vec3(1)));
  add_bulb(scene, {0, 1, -1});
  scene.camera = {.position = {0, 2, 4}, .target = {0, 0, 0}};
  EXPECT_EQ(mean(scene, 32), vec3(0));
  scene.camera.position.z = -4;
  EXPECT_GT(mean(scene, 4).r, 0.02);
}

/// A ball over a floor, under a lamp that is just small enough for photons to help.
Scene ball_scene(const Material& ball, const Material& floor = lambertian(vec3(0.8f))) {
  Scene scene = floor_scene(floor);
  add_object(scene, sphere_mesh(2, true), ball, moved({0, 1.5, 0}, dvec3(1)));
  scene.lights.push_back({.type = LightType::point, .position = {0, 5, 0}, .intensity = 30, .radius = 0.4f});
  scene.camera = {.position = {0, 0.45, 0}, .target = {0, 0, 0}, .fov = 110};
  scene.render.size = {24, 24};
  return scene;
}

TEST_P(Photons, AgreeWithPathsThroughEveryKindOfGlass) {
  Material coloured = glass(0), prism = glass(0), murky = glass(0);
  coloured.base_color = {1, 0.6f, 0.3f};
  prism.dispersion = 5;
  murky.attenuation_color = murky.scatter_color = vec3(0.8f);
  for (const Material& ball : {coloured, prism, murky, glass(0.3f)}) {
    SCOPED_TRACE(testing::Message() << ball.base_color.g << ' ' << ball.dispersion << ' ' << ball.roughness);
    EXPECT_GT(expect_as_by_paths(ball_scene(ball), 0.04), 0.6);
  }
}

TEST_P(Photons, AgreeWithPathsOnGlossyAndTranslucentSurfaces) {
  EXPECT_GT(expect_as_by_paths(
                ball_scene(glass(0), {.base_color = vec3(0.9f), .metallic = 1, .roughness = 0.5f}), 0.04),
            0.6);
  Material paper = lambertian(vec3(0.8f));
  paper.diffuse_transmission = 0.7f;
  paper.double_sided = true;
  Scene below = ball_scene(glass(0), paper);
  below.camera.position.y = -0.45;
  EXPECT_GT(expect_as_by_paths(below, 0.04), 0.6);
}

TEST_P(Photons, OfAMovingViewKeepTheLastAimUntilANewLightNeedsAnother) {
  Scene scene = with_all_features(mirror_scene());
  scene.lights.push_back({.type = LightType::point, .position = {-0.5, 2, 0}, .intensity = 1});
  PathTracer tracer(device(), scene);
  const auto frame = device().create_texture({});
  const auto first_samples = [&](bool is_interactive) {
    tracer.restart(scene, {{{0, 0}, scene.render.size}, 0, is_interactive});
    while (tracer.advance({1 << 20, 4}, *frame) > 0) {
    }
    return resolve_image(device(), tracer, scene.render.size);
  };
  first_samples(true);
  scene.render.size = {128, 128};
  const FloatImage kept = first_samples(true);
  const double lit = lit_from({-0.5, 2, 0}) + 0.8 * lit_from({2.5, 2, 0});
  EXPECT_NEAR(mean_of(kept).r / lit, 1, 0.02);
  EXPECT_NE(first_samples(false).pixels, kept.pixels);

  scene.lights.push_back({.direction = {1, -1, 0}, .intensity = 1});
  const FloatImage with_sun = first_samples(true);
  EXPECT_EQ(first_samples(false).pixels, with_sun.pixels);
  EXPECT_NEAR(mean_of(with_sun).r / (lit + 1.8 * std::sqrt(0.5) / pi), 1, 0.02);
}

TEST_P(Photons, AreTheSameHoweverTheWorkIsSplit) {
  const Scene scene = with_all_features(ball_scene(glass(0)));
  PathTracer tracer(device(), scene);
  const auto frame = device().create_texture({});
  const auto part = [&](Region region, int first, int samples, uint64_t slice) {
    tracer.restart(scene, {region, first});
    while (tracer.prepare({slice, samples}) > 0 || tracer.advance({slice, samples}, *frame) > 0) {
    }
    return resolve_image(device(), tracer, region.size);
  };
  const Region all{{0, 0}, scene.render.size};
  const FloatImage whole = part(all, 0, 6, 1 << 20), early = part(all, 0, 3, 500),
                   late = part(all, 3, 3, 700);
  EXPECT_EQ(part({{5, 7}, {4, 4}}, 0, 6, 3000).at(1, 2), whole.at(6, 9));
  for (size_t i = 0; i < whole.pixels.size(); ++i)
    ASSERT_NEAR((early.pixels[i].g + late.pixels[i].g) / 2, whole.pixels[i].g, 1e-5 * whole.pixels[i].g);
}

}  // namespace
}  // namespace raykiln
