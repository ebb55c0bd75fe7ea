// Backdrops and transparent films behind glass, and the film's layers.
#include <numbers>

#include "render/feature_switches.h"
#include "support/devices.h"
#include "test_scenes.h"

namespace raykiln {
namespace {

class Backdrops : public DeviceTest {
 protected:
  static vec4 mean(const Scene& scene, int samples = 64) {
    return mean_of(render_image(device(), with_all_features(scene), samples));
  }

  static vec3 over_white(const Scene& scene, int samples = 64) {
    const vec4 found = mean(scene, samples);
    return vec3(found) + 1.0f - found.a;
  }

  /// The mean of each layer. They must sum to the image in every pixel.
  static std::vector<vec3> layer_means(Scene scene, int samples) {
    scene = with_all_features(scene);
    PathTracer tracer(device(), scene);
    tracer.restart(scene, {{{0, 0}, scene.render.size}});
    const auto frame = device().create_texture({});
    while (tracer.samples() < samples) tracer.advance({1 << 22, samples}, *frame);
    const auto film = tracer.film().read<RkFilmPixel>();
    const auto layers = tracer.layers().read<vec4>();
    const int count = film_layers(scene);
    std::vector<vec3> means(count, vec3(0));
    for (size_t i = 0; i < film.size(); ++i) {
      vec3 components(0), groups(0);
      for (int layer = 0; layer < count; ++layer) {
        (layer < RK_COMPONENT_LAYERS ? components : groups) += vec3(layers[i * count + layer]);
        means[layer] += vec3(layers[i * count + layer]) / float(samples * film.size());
      }
      const float tolerance = 1e-4f * (length(vec3(film[i].sum)) + 1);
      EXPECT_LT(distance(components, vec3(film[i].sum)), tolerance) << i;
      EXPECT_LT(distance(groups, vec3(film[i].sum)), tolerance) << i;
    }
    return means;
  }
};
RAYKILN_ON_EVERY_CODE_PATH(Backdrops);

/// Photons cost a CPU a minute of compiling for each schedule, and tests/app tries its own with layers.
class BackdropsWithPhotons : public Backdrops {};
INSTANTIATE_TEST_SUITE_P(, BackdropsWithPhotons,
                         testing::Values(DeviceSlot::cpu_as_gpu, DeviceSlot::opencl_gpu, DeviceSlot::cuda),
                         testing::PrintToStringParamName());

/// A slab 1 thick, seen head on.
Scene slab_scene(const Material& material) {
  Scene scene = empty_scene();
  scene.camera.orthographic_height = 1;
  scene.film.transparent = true;
  add_object(scene, box_mesh(), material, moved({0, 0, 0}, {3, 3, 0.5}));
  return scene;
}

Material catcher(vec3 color) {
  Material ground = lambertian(color);
  ground.shadow_catcher = true;
  return ground;
}

TEST_P(Backdrops, ClearGlassKeepsOnlyItsReflectionsInAlpha) {
  Scene scene = slab_scene(glass(0));
  scene.environment.color = vec3(0.5f);
  const double reflected = 2 * 0.04 / 1.04;
  EXPECT_LT(distance(mean(scene), vec4(vec3(0.5 * reflected), reflected)), 0.004);

  scene.materials[0].dispersion = 1;
  EXPECT_LT(distance(mean(scene, 256), vec4(vec3(0.5 * reflected), reflected)), 0.01);
  scene.materials[0] = glass(0.6f);
  EXPECT_EQ(mean(scene, 4).a, 1);
}

TEST_P(Backdrops, ColouredGlassTintsTheBackdropAtAnyExposure) {
  Material amber = glass(0);
  amber.ior = 1;
  amber.attenuation_color = {0.9f, 0.5f, 0.2f};
  Scene scene = slab_scene(amber);
  EXPECT_LT(distance(mean(scene), vec4(0.7f, 0.3f, 0, 0.8f)), 0.002);

  scene.film = {.exposure = 2, .backdrop = Backdrop{{0.5f, 1, 1}}};
  EXPECT_LT(distance(mean(scene), vec4(0.35f / 4, 0.3f / 4, 0, 0.8f)), 0.002);
  // A shadow catcher that no light reaches changes nothing.
  add_object(scene, quad_mesh({0, 0, -2}, {3, 0, 0}, {0, 3, 0}), catcher(vec3(1)));
  EXPECT_LT(distance(mean(scene), vec4(0.35f / 4, 0.3f / 4, 0, 0.8f)), 0.002);
}

TEST_P(Backdrops, GlassVanishesBeforeABackdropThatMatchesTheLight) {
  for (const float roughness : {0.0f, 0.2f}) {
    Scene scene = empty_scene();
    scene.environment.color = vec3(1);
    scene.film.backdrop = Backdrop();
    add_object(scene, sphere_mesh(3, true), glass(roughness));
    // A shadow catcher makes the environment a sampled light.
    scene.materials.push_back(catcher(vec3(1)));
    EXPECT_LT(max_component(abs(over_white(scene, 256) - 1.0f)), 0.01) << roughness;
    EXPECT_LT(mean(scene).a, 0.12) << roughness;
  }
}

TEST_P(Backdrops, GlassShowsTheShadowsOnTheCatcherAndNotItsColour) {
  Material clear = glass(0);
  clear.thin_walled = true;
  clear.specular = 0;
  const auto seen_at = [&](double x) {
    Scene scene = floor_scene(catcher({1, 0, 0}), x);
    add_object(scene, quad_mesh({0, 0.05f, 0}, {20, 0, 0}, {0, 0, -20}), clear);
    add_object(scene, quad_mesh({0, 1, 0}, {1, 0, 0}, {0, 0, 1}), lambertian(vec3(0)));
    scene.environment.color = vec3(1);
    scene.film.transparent = true;
    return mean(scene, 256);
  };
  const double hidden = 4 / std::numbers::pi * std::sqrt(0.5) * std::atan(std::sqrt(0.5));
  EXPECT_LT(distance(seen_at(0), vec4(0, 0, 0, hidden)), 0.01);
  EXPECT_LT(length(seen_at(15)), 0.002);
}

TEST_P(Backdrops, AColouredSheetCastsAColouredShadow) {
  Material amber = glass(0);
  amber.base_color = {0.9f, 0.5f, 0.2f};
  amber.thin_walled = true;
  amber.specular = 0;
  Scene scene = floor_scene(catcher(vec3(1)));
  add_object(scene, quad_mesh({0, 3, 0}, {2, 0, 0}, {0, 0, -2}), amber);
  scene.lights.push_back({.type = LightType::point, .position = {0, 20, 0}, .intensity = 100});
  scene.render.caustics = Caustics::paths;
  scene.film.backdrop = Backdrop{{0.5f, 1, 1}};
  EXPECT_LT(distance(mean(scene), vec4(0.35f, 0.3f, 0, 0.8f)), 0.015);
}

TEST_P(BackdropsWithPhotons, TheCatcherShowsCausticsAsAWhiteFloorWould) {
  Material amber = glass(0);
  amber.attenuation_color = {1, 0.7f, 0.4f};
  for (const float radius : {0.0f, 1.0f}) {
    Scene scene = floor_scene(catcher(vec3(1)));
    add_object(scene, sphere_mesh(3, true), amber, moved({0, 3, 0}, dvec3(0.6)));
    scene.lights.push_back({.type = LightType::point,
                            .position = {0, 20, 0},
                            .intensity = 400 * std::numbers::pi,
                            .radius = radius});
    scene.camera = {.position = {0, 0.5, 0}, .target = {0, 0, 0}, .orthographic_height = 1};
    scene.render.bounces = 2;
    const vec3 floor = mean(scene, 256);
    scene.film.backdrop = Backdrop();
    EXPECT_GT(floor.r, 2 * floor.b);
    EXPECT_LT(max_component(abs(over_white(scene, 256) / floor - 1.0f)), 0.04) << radius;
  }
}

TEST_P(Backdrops, ABallTurnsAPhotographOver) {
  auto picture = std::make_shared<FloatImage>(ivec2(64, 1), vec4(1, 0, 0, 1));
  std::fill_n(picture->pixels.begin(), 32, vec4(0, 0, 1, 1));
  Scene scene = empty_scene();
  add_object(scene, sphere_mesh(3, true), glass(0));
  scene.film.backdrop = Backdrop{.picture = picture};
  const FloatImage image = render_image(device(), with_all_features(scene), 64);
  EXPECT_EQ(image.at(0, 8), vec4(0));
  EXPECT_LT(distance(image.at(5, 8), vec4(0.92f, 0, 0, 1)), 0.08);
  EXPECT_LT(distance(image.at(10, 8), vec4(0, 0, 0.92f, 1)), 0.08);
}

TEST_P(Backdrops, OnlyABackgroundShowsLights) {
  Scene scene = empty_scene();
  scene.lights.push_back(
      {.type = LightType::rect, .position = dvec3(0), .direction = {0, 0, 1}, .size = vec2(9)});
  scene.film.backdrop = Backdrop{vec3(0)};
  EXPECT_EQ(mean(scene, 1), vec4(3, 3, 3, 0));
  scene.film = {.transparent = true};
  EXPECT_EQ(mean(scene, 1), vec4(0));
}

TEST_P(Backdrops, LayersSortLightByLobeAndBySource) {
  constexpr int key = RK_COMPONENT_LAYERS + 3, other = RK_COMPONENT_LAYERS + RK_GROUP_OTHER,
                environment = RK_COMPONENT_LAYERS + RK_GROUP_ENVIRONMENT;
  // Red is lit by the key, green by the environment, and blue glows.
  Scene scene = floor_scene(emissive({0, 0, 2}, {0.5f, 0.5f, 0}));
  scene.film.transparent = true;
  scene.environment.color = {0, 1, 0};
  scene.lights.push_back({.color = {1, 0, 0}, .intensity = std::numbers::pi, .group = "key"});
  std::vector<vec3> layers = layer_means(scene, 16);
  EXPECT_LT(distance(layers[RK_LAYER_DIFFUSE], vec3(0.5f, 0.5f, 0)), 0.01);
  EXPECT_EQ(layers[RK_LAYER_EMISSION], vec3(0, 0, 2));
  EXPECT_LT(length(layers[RK_LAYER_GLOSSY] + layers[RK_LAYER_TRANSMISSION]), 1e-6);
  EXPECT_LT(distance(layers[key], vec3(0.5f, 0, 0)), 0.01);
  EXPECT_LT(distance(layers[environment], vec3(0, 0.5f, 0)), 0.01);
  EXPECT_EQ(layers[other], vec3(0, 0, 2));

  // Red plastic's gloss is white.
  scene.lights.clear();
  scene.environment.color = vec3(1);
  scene.materials[0] = {.base_color = {1, 0, 0}, .roughness = 0.3f};
  layers = layer_means(scene, 64);
  EXPECT_LT(distance(layers[RK_LAYER_GLOSSY], vec3(0.04f)), 0.005);
  EXPECT_LT(distance(layers[RK_LAYER_DIFFUSE], vec3(0.96f, 0, 0)), 0.01);
}

TEST_P(BackdropsWithPhotons, LayersSumToTheImageWithPhotonsMediaAndAClamp) {
  Material murky = glass(0);
  murky.attenuation_color = murky.scatter_color = {0.9f, 0.7f, 0.5f};
  Scene scene = floor_scene({.base_color = vec3(0.7f), .roughness = 0.3f, .clearcoat = 1});
  add_object(scene, sphere_mesh(2, true), murky, moved({0, 1.2, 0}));
  scene.lights.push_back({.type = LightType::point, .position = {0, 5, 0}, .intensity = 30, .group = "key"});
  scene.environment.color = vec3(0.2f);
  scene.camera = {.position = {0, 3, 5}, .target = {0, 0.8, 0}};
  scene.render.clamp = 3;
  scene.film.backdrop = Backdrop();
  const std::vector<vec3> layers = layer_means(scene, 24);
  for (const int layer : {RK_LAYER_DIFFUSE, RK_LAYER_GLOSSY, RK_LAYER_TRANSMISSION, RK_COMPONENT_LAYERS + 3})
    EXPECT_GT(layers[layer].r, 0.002) << layer;
}

}  // namespace
}  // namespace raykiln
