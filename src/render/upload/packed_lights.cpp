#include "render/upload/packed_lights.h"

#include <algorithm>

#include "render/upload/analytic_lights.h"
#include "render/upload/cdf.h"
#include "render/upload/emissive_triangles.h"
#include "render/upload/light_groups.h"

namespace raykiln {
namespace {

/// No ray can find a point light that is never picked.
constexpr double min_probability = 1e-5;

/// A plain colour is sampled best by the BSDF alone. The shadow catcher has only light samples to go by.
bool samples_environment(const Scene& scene) {
  const auto catches = [](const Material& material) { return material.shadow_catcher; };
  return scene.environment.map ||
         (scene.film.transparent && std::any_of(scene.materials.begin(), scene.materials.end(), catches));
}

/// Within the environment, the suns and the local lights, probabilities follow strength. Between these three
/// they are evened out, because how much of a distant light gets into a room is unknown.
std::vector<double> table_weights(std::span<const double> group_strengths, const PackedLights& packed,
                                  std::span<const LightCandidate> candidates, std::span<const vec2> sky_bins,
                                  double sky_scale, const WorldBox& bounds) {
  const auto family_of = [&](size_t group) { return candidates[packed.links[group]].is_distant ? 1 : 2; };
  dvec3 totals(0);
  for (const vec2 bin : sky_bins) totals[0] += sky_scale * bin.x;
  for (size_t i = 0; i < group_strengths.size(); ++i) totals[family_of(i)] += group_strengths[i];
  const double lit_area = bounds.empty() ? 1 : std::max(dot(bounds.size(), bounds.size()), 1e-30);
  const dvec3 roots = sqrt(totals / dvec3(4, 1, lit_area));
  const dvec3 shares = glm::max(roots / max_component(roots), 0.25);

  std::vector<double> weights;
  weights.reserve(group_strengths.size() + 1 + sky_bins.size());
  for (size_t i = 0; i < group_strengths.size(); ++i)
    weights.push_back(
        std::max(shares[family_of(i)] * group_strengths[i] / totals[family_of(i)], min_probability));
  weights.push_back(max_component(totals) > 0 ? 0 : 1);
  for (const vec2 bin : sky_bins)
    weights.push_back(totals[0] > 0 ? shares[0] * sky_scale * bin.x / totals[0] : 0);
  return weights;
}

/// Appends a group's lights and its cdf, and returns its strength.
double add_group(std::span<const LightCandidate> members, uint32_t group, PackedLights& packed) {
  double strength = 0;
  for (const LightCandidate& member : members) strength += member.strength;
  std::vector<double> weights;
  for (const LightCandidate& member : members)
    weights.push_back(std::max(member.strength / strength, member.emitter == RK_NONE ? min_probability : 0));
  packed.cdfs.resize(packed.cdfs.size() + members.size() + 1);
  const auto cdf = std::span(packed.cdfs).last(members.size() + 1);
  fill_cdf(weights, cdf);
  for (size_t i = 0; i < members.size(); ++i) {
    if (members[i].emitter != RK_NONE)
      packed.links[packed.groups + 1 + members[i].emitter] = packed.lights.size();
    RkLight& light = packed.lights.emplace_back(members[i].light);
    light.probability = cdf[i + 1] - cdf[i];
    light.group = group;
  }
  return strength;
}

}  // namespace

PackedLights pack_lights(const Scene& scene, dvec3 origin, std::span<const vec2> sky_bins,
                         PackedObjects& objects) {
  PackedLights packed;
  std::vector<LightCandidate> candidates;
  for (const Light& light : scene.lights)
    if (const LightCandidate candidate = pack_light(light, origin); candidate.strength > 0) {
      candidates.push_back(candidate);
      packed.intersectable_count += candidate.is_intersectable;
    }
  packed.analytic_count = candidates.size();
  const size_t emitters = add_emissive_objects(scene, origin, objects, candidates);

  packed.links = group_lights(candidates);
  packed.groups = packed.links.size() - 1;
  packed.links.resize(packed.links.size() + emitters, RK_NONE);
  const double sky_scale = luminance(scene.environment.color) * scene.environment.intensity;
  if (!(sky_scale > 0)) sky_bins = {};
  packed.table_size = packed.groups + 1 + sky_bins.size() + 1;
  packed.cdfs.resize(packed.table_size);

  std::vector<double> strengths(packed.groups);
  for (uint32_t i = 0; i < packed.groups; ++i)
    strengths[i] = add_group(
        std::span(candidates).subspan(packed.links[i], packed.links[i + 1] - packed.links[i]), i, packed);
  fill_cdf(table_weights(strengths, packed, candidates, sky_bins, samples_environment(scene) ? sky_scale : 0,
                         scene.bounds),
           packed.cdfs);
  // Two emissive triangles are one lamp.
  packed.offers_choice = !sky_bins.empty() || candidates.size() + packed.analytic_count > 2;
  return packed;
}

}  // namespace raykiln
