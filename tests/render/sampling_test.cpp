// Chi-square tests: every sampling routine must follow the density that the rest of the renderer assumes.
#include <numbers>

#include "support/devices.h"
#include "test_materials.h"
#include "test_scenes.h"

namespace raykiln {
namespace {

using std::numbers::pi;

// Bins are even in height and in azimuth, about the z axis.
constexpr int bins_per_side = 24, points_per_bin_side = 40, draws = 100'000;

constexpr const char* probe_source = R"(
#include <raykiln.h>
#include <medium/medium.h>

#define BSDF 0
#define LIGHT 1
#define PHASE 2

RK_INLINE RkBsdf bsdf_seen_from(RkScene* scene, float3 direction) {
  const RkRay ray = rk_ray(direction, -direction, RK_FAR);
  const RkSurface surface = rk_surface(scene, ray, rk_closest_hit(scene, ray));
  return rk_bsdf(scene, &surface, ray);
}

/// The density that multiple importance sampling uses for a ray from the origin.
RK_INLINE float light_density(RkScene* scene, float3 direction) {
  const RkRay ray = rk_ray(rk_splat3(0.0f), direction, RK_FAR);
  const RkHit hit = rk_closest_hit(scene, ray);
  float density = !rk_sky_is_lit(scene) ? 0.0f : rk_sky_density(scene, scene->light_table, rk_sky_place(scene, rk_sky_uv(scene, direction)));
  if (rk_is_hit(hit)) {
    const RkSurface surface = rk_surface(scene, ray, hit);
    density += rk_emitter_density(scene, scene->light_table, rk_light_of_surface(scene, &surface), &surface, ray, hit.distance);
  }
  for (uint i = 0; i < scene->world.analytic_lights; ++i)
    density += rk_intersect_light(scene, scene->lights[i], ray).density * rk_light_probability(scene, scene->light_table, i, ray.origin);
  return density;
}

RK_NOINLINE float4 draw_one(RkScene* scene, int routine, float4 given, uint i) {
  RkRandom random = rk_random_start(1u, i, 0u);
  if (routine == PHASE) return rk_float4(rk_sample_phase(given.w, rk_xyz(given), rk_random2(&random)), 1.0f);
  if (routine == LIGHT) {
    const RkLightSample sample = rk_sample_light(scene, rk_splat3(0.0f), &random);
    return rk_float4(sample.direction, sample.density);
  }
  const RkBsdf bsdf = bsdf_seen_from(scene, rk_xyz(given));
  const RkBsdfSample sample = rk_sample_bsdf(scene, &bsdf, &random);
  return rk_float4(sample.direction, rk_max3(sample.weight) > 0.0f ? sample.density : 0.0f);
}

RK_NOINLINE float integrate_bin(RkScene* scene, int routine, float4 given, int bin) {
  RkBsdf bsdf;
  if (routine == BSDF) bsdf = bsdf_seen_from(scene, rk_xyz(given));
  float sum = 0.0f;
  for (int i = 0; i < POINTS * POINTS; ++i) {
    RkRandom random = rk_random_start(2u, bin, i);
    const float2 u = (make_float2((float)(bin / BINS), (float)(bin % BINS)) + rk_random2(&random)) / (float)BINS;
    const float z = 2.0f * u.x - 1.0f;
    const float3 direction = rk_around_z(z, rk_safe_sqrt(1.0f - z * z), u.y);
    sum += routine == BSDF    ? rk_evaluate_bsdf(scene, &bsdf, direction).density
           : routine == LIGHT ? light_density(scene, direction)
                              : rk_phase(given.w, dot(rk_xyz(given), direction));
  }
  return sum * 4.0f * RK_PI / (float)(POINTS * POINTS * BINS * BINS);
}

RK_NOINLINE float4 both_ways(RkScene* scene, uint i) {
  RkRandom random = rk_random_start(3u, i, 0u);
  const float3 a = rk_sample_cosine(rk_random2(&random) * 0.99f), b = rk_sample_cosine(rk_random2(&random) * 0.99f);
  const RkBsdf from_a = bsdf_seen_from(scene, a), from_b = bsdf_seen_from(scene, b);
  return make_float4(rk_evaluate_bsdf(scene, &from_a, b).value.x / b.z, rk_evaluate_bsdf(scene, &from_b, a).value.x / a.z, 0.0f, 0.0f);
}

kernel void probe(RK_SCENE, int task, int routine, float4 given, global float4* out) {
  RkScene scene = RK_OPEN_SCENE;
  const uint i = get_global_id(0);
  if (task == 0) out[i] = draw_one(&scene, routine, given, i);
  if (task == 1) out[i].x = integrate_bin(&scene, routine, given, i);
  if (task == 2) out[i] = both_ways(&scene, i);
})";

enum class Routine { bsdf, light, phase };
enum class Task { draw, integrate, both_ways };

class Probe {
 public:
  Probe(compute::Device& device, const Scene& scene)
      : device_(device), scene_(device, with_all_features(scene)) {
    Defines defines = scene_.defines();
    defines.insert(
        {{"BINS", std::to_string(bins_per_side)}, {"POINTS", std::to_string(points_per_bin_side)}});
    kernel_ = device.build({.text = probe_source, .defines = defines, .fast_math = true})->kernel("probe");
  }

  void show(const Scene& scene) { scene_.update(with_all_features(scene)); }

  std::vector<vec4> run(Task task, Routine routine, vec4 given, int count) {
    const auto out = device_.create_buffer(count * sizeof(vec4));
    scene_.bind(*kernel_);
    kernel_->set("task", int(task));
    kernel_->set("routine", int(routine));
    kernel_->set("given", given);
    kernel_->set("out", *out);
    device_.launch(*kernel_, {.threads = {count, 1, 1}, .block = ivec3(32, 1, 1)});
    return out->read<vec4>();
  }

  /// How unlikely the draws are under the density, in standard deviations (Wilson and Hilferty).
  double surprise(Routine routine, vec4 drawn_with, vec4 expected_with) {
    // The last bin holds the draws that gave no direction.
    std::vector<double> seen(bins_per_side * bins_per_side + 1), expected;
    for (const vec4 draw : run(Task::draw, routine, drawn_with, draws)) {
      const auto bin = [](double share) {
        return std::clamp(int(share * bins_per_side), 0, bins_per_side - 1);
      };
      ++seen[draw.w > 0
                 ? bin(draw.z / 2 + 0.5) * bins_per_side + bin(std::atan2(draw.y, draw.x) / (2 * pi) + 0.5)
                 : seen.size() - 1];
    }
    double left = draws;
    for (const vec4 bin : run(Task::integrate, routine, expected_with, bins_per_side * bins_per_side))
      left -= expected.emplace_back(double(bin.x) * draws);
    EXPECT_NEAR(seen.back(), left, 0.005 * draws) << "the density's integral is off";

    double statistic = 0, pooled_seen = 0, pooled_expected = 5, freedom = 1;
    for (size_t i = 0; i < expected.size(); ++i) {
      if (expected[i] < 5) {
        pooled_seen += seen[i];
        pooled_expected += expected[i];
      } else {
        statistic += std::pow(seen[i] - expected[i], 2) / expected[i];
        ++freedom;
      }
    }
    statistic += std::pow(pooled_seen + 5 - pooled_expected, 2) / pooled_expected;
    const double variance = 2 / (9 * freedom);
    return (std::cbrt(statistic / freedom) - 1 + variance) / std::sqrt(variance);
  }

  double surprise(Routine routine, vec4 given = vec4(0)) { return surprise(routine, given, given); }

 private:
  compute::Device& device_;
  DeviceScene scene_;
  std::unique_ptr<compute::Kernel> kernel_;
};

Scene sample_of(const Material& material) {
  Scene scene = empty_scene();
  add_object(scene, quad_mesh({0.1f, 0, 0}, {1, 0, 0}, {0, 1, 0}), material);
  return scene;
}

vec4 seen_at(double degrees) { return {std::sin(degrees * pi / 180), 0, std::cos(degrees * pi / 180), 0}; }

/// Passed by chance about once in 30,000 times.
constexpr double max_surprise = 4;

class Sampling : public DeviceTest {};
RAYKILN_ON_EVERY_DEVICE(Sampling);

TEST_P(Sampling, EveryLobeFollowsItsDensity) {
  Probe probe(device(), empty_scene());
  for (Material material : lossless_materials()) {
    // Dark, so that the faint lobes above the base get their share of the draws.
    material.base_color = {0.2f, 0.1f, 0.05f};
    probe.show(sample_of(material));
    for (const double degrees : {20, 75, 125})
      EXPECT_LT(probe.surprise(Routine::bsdf, seen_at(degrees)), max_surprise)
          << material.name << " " << degrees;
  }
}

TEST_P(Sampling, TheTestNoticesASlightlyWrongDensity) {
  Probe probe(device(), sample_of({.metallic = 1}));
  EXPECT_GT(probe.surprise(Routine::bsdf, seen_at(40), seen_at(42)), max_surprise);
}

TEST_P(Sampling, ThePhaseFunctionFollowsItsDensity) {
  Probe probe(device(), empty_scene());
  for (const float g : {-0.6f, 0.0f, 0.8f})
    EXPECT_LT(probe.surprise(Routine::phase, {0.6f, 0, 0.8f, g}), max_surprise) << g;
}

TEST_P(Sampling, EveryLightFollowsItsDensity) {
  std::vector<Scene> scenes(8, empty_scene());
  scenes[0].lights = {{.direction = {1, -2, 0.5f}, .angle = 70}};
  scenes[1].lights = {{.type = LightType::point, .position = {1, 1, 0.5}, .radius = 1}};
  scenes[2].lights = {{.type = LightType::spot, .position = {0, 1.5, 0}, .angle = 90, .radius = 1}};
  scenes[3].lights = {
      {.type = LightType::rect, .position = {0.3, 1, 0}, .direction = {0.2f, -1, 0.3f}, .size = {3, 1}}};
  const auto panel = quad_mesh({0, 0, 0}, {1, 0.2f, 0}, {0, 0, 1});
  add_object(scenes[4], panel, emissive(vec3(1)), moved({0, 1, 0}));
  add_object(scenes[4], panel, emissive(vec3(5)), moved({0, -1, 0}, {-0.5, 1, 2}));
  auto map = std::make_shared<FloatImage>(ivec2(13, 7));
  for (size_t i = 0; i < map->pixels.size(); ++i) map->pixels[i] = vec4(float(i * i * 7 % 11 * (i % 5)));
  scenes[5].environment = {.map = map, .rotation = 40};
  scenes[6] = scenes[4];
  scenes[6].environment = scenes[5].environment;
  scenes[6].lights = {scenes[0].lights[0], scenes[1].lights[0], scenes[3].lights[0]};
  // More lights than groups, so that each group has a tree.
  for (int i = 0; i < 150; ++i)
    scenes[7].lights.push_back({.type = LightType::point,
                                .position = {i % 6 - 2.4, i / 6 % 5 - 1.7, i / 30 % 5 - 2.2},
                                .intensity = float(1 + i % 7),
                                .radius = 0.4f});

  Probe probe(device(), empty_scene());
  for (size_t i = 0; i < scenes.size(); ++i) {
    probe.show(scenes[i]);
    EXPECT_LT(probe.surprise(Routine::light), max_surprise) << "scene " << i;
  }
}

TEST_P(Sampling, OpaqueBaseMaterialsAreReciprocal) {
  Probe probe(device(), empty_scene());
  for (Material material : lossless_materials()) {
    if (material.transmission > 0 || material.diffuse_transmission == 1 || material.clearcoat > 0 ||
        material.sheen_color.r > 0)
      continue;
    material.base_color = {0.6f, 0.3f, 0.1f};
    probe.show(sample_of(material));
    for (const vec4 pair : probe.run(Task::both_ways, Routine::bsdf, {}, 512)) {
      ASSERT_GT(pair.x, 0) << material.name;
      ASSERT_NEAR(pair.x, pair.y, 1e-3 * pair.x) << material.name;
    }
  }
}

}  // namespace
}  // namespace raykiln
