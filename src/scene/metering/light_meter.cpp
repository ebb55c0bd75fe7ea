#include "scene/metering/light_meter.h"

#include <algorithm>
#include <glm/trigonometric.hpp>
#include <numbers>
#include <numeric>

#include "core/parallel.h"
#include "scene/framing.h"
#include "scene/metering/probe_lights.h"
#include "scene/transforms.h"

namespace raykiln {
namespace {

constexpr ivec2 meter_size(32, 18);
constexpr double meter_aspect = double(meter_size.x) / meter_size.y;

/// What one point of the picture shows.
struct MeterSample {
  bool is_hit = false;
  double direct = 0, reflected = 0, glow = 0;        ///< Luminances. The second includes the first.
  std::vector<std::pair<uint32_t, double>> sources;  ///< What each ProbeLight::source adds to the last two.

  double total() const { return reflected + glow; }
};

/// A small path tracer, to which every surface is grey and matte.
class ProbeRenderer {
 public:
  ProbeRenderer(const Scene& scene, ProbeTracer& tracer)
      : scene_(scene),
        tracer_(tracer),
        lights_(probe_lights(scene)),
        offset_(1e-5 * length(scene.bounds.size())) {
    tracer.set_objects(scene.objects);
  }

  std::vector<MeterSample> through(const Camera& camera) const {
    const CameraAxes axes = camera_axes(camera);
    return sample_rays([&](const dvec2& place, ProbeRandom&) -> ProbeRay {
      const dvec3 aside = axes.right * (place.x * meter_aspect) + axes.up * place.y;
      if (camera.orthographic_height > 0)
        return {camera.position + aside * (camera.orthographic_height / 2.0), axes.forward};
      return {camera.position, normalize(axes.forward + aside * std::tan(glm::radians(camera.fov / 2.0)))};
    });
  }

  std::vector<MeterSample> all_around(const dvec3& point) const {
    return sample_rays([&](const dvec2&, ProbeRandom& random) {
      return ProbeRay{point, random.on_sphere()};
    });
  }

  /// Of the strongest light that has one.
  std::optional<dvec3> lamp_position() const {
    const auto strength = [](const ProbeLight& one) {
      return one.spread == ProbeLight::Spread::distant ? 0 : one.intensity;
    };
    const auto lamp = std::ranges::max_element(lights_, {}, strength);
    return lamp != lights_.end() && strength(*lamp) > 0 ? std::optional(lamp->position) : std::nullopt;
  }

 private:
  template <class MakeRay>
  std::vector<MeterSample> sample_rays(const MakeRay& make_ray) const {
    std::vector<MeterSample> samples(size_t(meter_size.x) * meter_size.y);
    parallel_for(samples.size(), 16, [&](size_t i) {
      ProbeRandom random(i);
      const dvec2 jitter{random.next(), random.next()};
      const dvec2 place = (dvec2(i % meter_size.x, i / meter_size.x) + jitter) / dvec2(meter_size);
      samples[i] = sample_ray(make_ray(2.0 * place - 1.0, random), random);
    });
    std::erase_if(samples, [](const MeterSample& sample) { return !sample.is_hit; });
    return samples;
  }

  MeterSample sample_ray(const ProbeRay& ray, ProbeRandom& random) const {
    constexpr int paths = 6, bounces = 3;
    // Dark things should stay dark, and even black ones have a gloss.
    constexpr double darkest = 0.2;
    const auto hit = tracer_.trace(ray, [&](const ProbeHit& one) {
      const Material& material = scene_.materials[material_at(scene_, one)];
      return (material.double_sided || !one.from_behind) && material.alpha > 0;
    });
    if (!hit) return {};
    const ProbeSurface seen = lifted_surface(*hit);
    const bool is_unlit = scene_.materials[seen.material].unlit;
    MeterSample sample{.is_hit = true, .glow = is_unlit ? seen.color : seen.emission};
    sample.sources.emplace_back(scene_.lights.size() + seen.material, sample.glow);
    for (int path = 0; path < paths && !is_unlit; ++path) {
      std::optional<ProbeSurface> surface = seen;
      double weight = std::max(seen.color, darkest) / (std::numbers::pi * paths);
      for (int bounce = 1; surface; ++bounce) {
        const auto [source, irradiance] = sample_direct_light(*surface, random);
        sample.sources.emplace_back(source, weight * irradiance);
        sample.reflected += weight * irradiance;
        if (bounce == 1) sample.direct += weight * irradiance;
        const dvec3 direction = normalize(surface->normal + 0.999 * random.on_sphere());
        const auto next = bounce < bounces ? blocker_along({surface->position, direction}) : std::nullopt;
        surface = next ? std::optional(lifted_surface(*next)) : std::nullopt;
        if (surface) weight *= surface->color;
      }
    }
    return sample;
  }

  /// Picks among some of the lights by what each would give, and returns its source and the irradiance.
  std::pair<uint32_t, double> sample_direct_light(const ProbeSurface& surface, ProbeRandom& random) const {
    constexpr size_t most_candidates = 48;
    // The scene's lights come first, and the few that files usually have are all tried.
    const size_t always = std::min({scene_.lights.size(), lights_.size(), most_candidates});
    const size_t stride = (lights_.size() - always) / most_candidates + 1;
    double sum = 0;
    uint32_t source = 0;
    ProbeRay chosen{}, ray{};
    const auto consider = [&](const ProbeLight& light, double weight) {
      const double irradiance = weight * light.irradiance(surface, ray);
      // A sun that is shut out would take nearly every choice from a room's lamps.
      if (light.spread == ProbeLight::Spread::distant && irradiance > 0 && blocker_along(ray)) return;
      sum += irradiance;
      if (random.next() * sum >= irradiance) return;
      source = light.source;
      chosen = ray;
    };
    for (size_t i = 0; i < always; ++i) consider(lights_[i], 1);
    for (auto i = always + size_t(random.next() * double(stride)); i < lights_.size(); i += stride)
      consider(lights_[i], double(stride));
    return {source, sum > 0 && !blocker_along(chosen) ? sum : 0};
  }

  /// Glass, lampshades and what is faint let all light through.
  std::optional<ProbeHit> blocker_along(const ProbeRay& ray) const {
    return tracer_.trace(ray, [&](const ProbeHit& hit) {
      const Material& material = scene_.materials[material_at(scene_, hit)];
      return material.transmission < 0.5f && material.diffuse_transmission < 0.1f && material.alpha > 0.5f;
    });
  }

  ProbeSurface lifted_surface(const ProbeHit& hit) const {
    ProbeSurface surface = probe_surface(scene_, hit);
    surface.position += surface.normal * offset_;
    return surface;
  }

  const Scene& scene_;
  const ProbeTracer& tracer_;
  std::vector<ProbeLight> lights_;
  double offset_;
};

Scene scene_of_model(const Model& model) {
  Scene scene{.objects = model.objects,
              .materials = model.materials,
              .lights = model.lights,
              .bounds = visible_bounds(model.objects),
              .cameras = model.cameras};
  if (!model.animation) return scene;
  AnimationPlayer& player =
      scene.players.emplace_back(AnimationPlayer{model.animation, model.animation->default_clips()});
  for (size_t i = 0; i < model.objects.size(); ++i)
    if (model.objects[i].attachment) player.objects.push_back({i});
  for (size_t i = 0; i < model.cameras.size(); ++i)
    if (model.cameras[i].place != no_node) player.cameras.push_back({i});
  for (size_t i = 0; i < model.lights.size(); ++i)
    if (model.lights[i].place != no_node) player.lights.push_back({i, model.lights[i].intensity});
  player.materials.resize(model.materials.size());
  std::iota(player.materials.begin(), player.materials.end(), 0);
  return scene;
}

bool has_own_light(const Scene& scene) {
  // A weaker glow is a colour, chosen for the usual exposure.
  constexpr float strong_glow = 4;
  return !scene.lights.empty() || std::ranges::any_of(scene.materials, [](const Material& material) {
    return material.is_emissive() && luminance(material.emission) > strong_glow;
  });
}

bool shows_light(const std::vector<MeterSample>& samples) {
  constexpr size_t least_lit = 3;
  return size_t(std::ranges::count_if(samples, [](const MeterSample& one) { return one.total() > 0; })) >=
         least_lit;
}

/// Nothing, if no light is seen.
std::vector<MeterSample> sample_moment(const Scene& scene, ProbeTracer& tracer) {
  const ProbeRenderer renderer(scene, tracer);
  std::vector<MeterSample> samples =
      renderer.through(scene.cameras.empty() ? frame_objects(scene.objects, meter_aspect) : scene.cameras[0]);
  // A closed room is dark from outside, and is meant to be entered.
  if (const auto lamp = scene.lights.empty() ? std::nullopt : renderer.lamp_position())
    for (const double nearness : {0.0, 0.5, 0.99})
      if (!shows_light(samples)) samples = renderer.all_around(mix(scene.bounds.centre(), *lamp, nearness));
  if (!shows_light(samples)) samples.clear();
  return samples;
}

/// The exposure that brings the value which this share of the samples stays under to `level`.
template <class Value>
double exposure_for(std::vector<MeterSample>& samples, Value value, double share, double level) {
  if (samples.empty()) return INFINITY;
  const auto chosen = samples.begin() + std::ptrdiff_t(share * double(samples.size() - 1));
  std::ranges::nth_element(samples, chosen, {}, value);
  return std::log2(level / std::invoke(value, *chosen));
}

/// As bright as leaves the middle tones under a light grey, and few highlights burnt. Lamps that are in view
/// may burn, unless they are most of the picture.
double best_exposure(std::vector<MeterSample> samples, bool has_lights) {
  using S = MeterSample;
  const double broad =
      std::min({exposure_for(samples, &S::reflected, 0.5, 0.3),
                exposure_for(samples, &S::reflected, 0.9, 0.8), exposure_for(samples, &S::total, 0.5, 0.8)});
  // The environment lights a model that has no lights, so a bright patch is not all that there is to see.
  if (!has_lights) return broad;
  const double highlights = exposure_for(samples, &S::reflected, 0.98, 2);
  const double glow = std::max(exposure_for(samples, &S::total, 0.98, 2), 0.0);
  std::erase_if(samples, [](const MeterSample& sample) { return sample.direct <= 0; });
  return std::min({broad, highlights, glow, exposure_for(samples, &S::reflected, 0.5, 0.8)});
}

}  // namespace

std::optional<MeterReading> meter_model(const Model& model) {
  constexpr int animated_moments = 5;
  if (model.lights.empty() && std::ranges::none_of(model.materials, [](const Material& material) {
        return with_animated_values_in_use(material).is_emissive();
      }))
    return {};
  Scene scene = scene_of_model(model);
  ProbeTracer tracer;
  std::vector<MeterSample> samples;
  const int moments = duration(scene) > 0 ? animated_moments : 1;
  for (int moment = 0; moment < moments; ++moment) {
    set_time(scene, duration(scene) * moment / (animated_moments - 1));
    if (has_own_light(scene)) std::ranges::move(sample_moment(scene, tracer), std::back_inserter(samples));
  }

  MeterReading reading{.shares = std::vector<double>(model.lights.size() + model.materials.size())};
  std::vector<double>& shares = reading.shares;
  for (const MeterSample& sample : samples)
    for (const auto& [source, luminance] : sample.sources)
      if (luminance > 0) shares[source] += luminance / sample.total();
  const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= sum;
  reading.exposure = best_exposure(std::move(samples), !model.lights.empty());
  return std::isfinite(reading.exposure + sum) ? std::optional(std::move(reading)) : std::nullopt;
}

}  // namespace raykiln
