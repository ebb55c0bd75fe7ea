#include "render/upload/packed_lights.h"

#include <algorithm>
#include <map>

#include "render/upload/analytic_lights.h"
#include "render/upload/cdf.h"
#include "render/upload/emissive_triangles.h"
#include "render/upload/light_groups.h"

namespace raykiln {
namespace {

/// No ray can find a point light that is never picked.
constexpr double min_probability = 1e-5;
/// Every ray is tested against up to so many spheres. See RK_MIN_DENSITY_TO_MEET_MANY.
constexpr ptrdiff_t max_few_spheres = 8;

/// A plain colour is sampled best by the BSDF alone. The shadow catcher has only light samples to go by.
bool samples_environment(const Scene& scene) {
  const auto catches = [](const Material& material) { return material.shadow_catcher; };
  return scene.environment.map ||
         (scene.film.has_alpha() && std::any_of(scene.materials.begin(), scene.materials.end(), catches));
}

/// Within the environment, the suns and the local lights, probabilities follow strength. Between these three
/// they are evened out, because how much of a distant light gets into a room is unknown.
std::vector<double> table_weights(std::span<const LightSource> groups, std::span<const vec2> sky_bins,
                                  double sky_scale, const WorldBox& bounds) {
  const auto family_of = [](const LightSource& group) { return group.is_distant ? 1 : 2; };
  dvec3 totals(0);
  for (const vec2 bin : sky_bins) totals[0] += sky_scale * bin.x;
  for (const LightSource& group : groups) totals[family_of(group)] += group.strength;
  const double lit_area = bounds.empty() ? 1 : std::max(dot(bounds.size(), bounds.size()), 1e-30);
  const dvec3 roots = sqrt(totals / dvec3(4, 1, lit_area));
  const dvec3 shares = glm::max(roots / max_component(roots), 0.25);

  std::vector<double> weights;
  weights.reserve(groups.size() + 1 + sky_bins.size());
  for (const LightSource& group : groups)
    weights.push_back(
        std::max(shares[family_of(group)] * group.strength / totals[family_of(group)], min_probability));
  weights.push_back(max_component(totals) > 0 ? 0 : 1);
  for (const vec2 bin : sky_bins)
    weights.push_back(totals[0] > 0 ? shares[0] * sky_scale * bin.x / totals[0] : 0);
  return weights;
}

bool is_sphere(const LightCandidate& candidate) {
  return candidate.is_intersectable && candidate.is_sampled_by_solid_angle;
}

std::vector<LightCandidate> analytic_candidates(const Scene& scene, dvec3 origin,
                                                std::vector<float>& profiles) {
  static_assert(LightProfile::rows == RK_PROFILE_ROWS && LightProfile::columns == RK_PROFILE_COLUMNS);
  const std::vector<std::string> groups = light_groups(scene);
  std::map<const LightProfile*, uint32_t> firsts{{nullptr, RK_NONE}};
  std::vector<LightCandidate> candidates;
  for (const Light& light : scene.lights) {
    const auto [first, is_new] = firsts.try_emplace(light.profile.get(), profiles.size());
    if (is_new) profiles.insert(profiles.end(), light.profile->values.begin(), light.profile->values.end());
    LightCandidate candidate = pack_light(light, origin, first->second);
    candidate.light.layer =
        light.group.empty() ? RK_GROUP_OTHER : std::ranges::find(groups, light.group) - groups.begin();
    if (candidate.strength > 0) candidates.push_back(candidate);
  }
  return candidates;
}

void add_group(std::span<LightCandidate> members, bool is_optional, PackedLights& packed) {
  LightSource source{.entry = uint32_t(packed.sources.size()), .is_distant = members[0].is_distant};
  add_light_tree(members, packed.lights.size(), packed.nodes);
  packed.links[source.entry + 1] = packed.nodes.size();
  if (members[0].is_intersectable) packed.intersectable_nodes = packed.nodes.size();
  if (members[0].is_intersectable && !is_optional) packed.first_optional_node = packed.nodes.size();
  for (const LightCandidate& member : members) {
    if (member.emitter != RK_NONE) packed.links[packed.groups + 1 + member.emitter] = packed.lights.size();
    RkLight& light = packed.lights.emplace_back(member.light);
    light.group = source.entry;
    if (is_optional) light.flags |= RK_LIGHT_ONE_OF_MANY;
    source.strength += member.strength;
    source.radiance = std::max(source.radiance, member.radiance);
  }
  packed.sources.push_back(source);
}

}  // namespace

PackedLights pack_lights(const Scene& scene, dvec3 origin, std::span<const vec2> sky_bins,
                         PackedObjects& objects) {
  PackedLights packed;
  std::vector<LightCandidate> candidates = analytic_candidates(scene, origin, packed.profiles);
  packed.analytic_count = candidates.size();
  // The camera's rays do not look among the many.
  const auto is_shown_sphere = [](const LightCandidate& one) {
    return is_sphere(one) && !(one.light.flags & RK_LIGHT_HIDDEN);
  };
  const bool has_many_spheres = std::ranges::count_if(candidates, is_sphere) > max_few_spheres &&
                                std::ranges::none_of(candidates, is_shown_sphere);
  const size_t emitters = add_emissive_objects(scene, origin, objects, candidates);

  const std::vector<uint32_t> firsts = group_lights(candidates);
  packed.groups = firsts.size() - 1;
  packed.links.resize(firsts.size() + emitters, RK_NONE);
  packed.links[0] = 0;
  for (uint32_t i = 0; i < packed.groups; ++i)
    add_group(std::span(candidates).subspan(firsts[i], firsts[i + 1] - firsts[i]),
              has_many_spheres && is_sphere(candidates[firsts[i]]), packed);

  const double sky_scale = luminance(scene.environment.color) * scene.environment.intensity;
  if (!(sky_scale > 0)) sky_bins = {};
  packed.table.resize(packed.groups + 1 + sky_bins.size() + 1);
  fill_cdf(table_weights(packed.sources, sky_bins, samples_environment(scene) ? sky_scale : 0, scene.bounds),
           packed.table);
  for (uint32_t bin = 0; bin < sky_bins.size(); ++bin)
    packed.sources.push_back(
        {packed.groups + 1 + bin, sky_scale * sky_bins[bin].x, sky_scale * sky_bins[bin].y, true, true});
  return packed;
}

}  // namespace raykiln
