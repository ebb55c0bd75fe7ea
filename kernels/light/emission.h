#pragma once

#include <caustics/aim.h>

// The emitted light that a ray finds, weighted against light sampling and photons by multiple importance
// sampling.

/// Where there are many spheres, only rays of this density or more look for them. Sampling finds the rest.
#define RK_MIN_DENSITY_TO_MEET_MANY 16.0f

/// What else could have found the light that a ray finds.
typedef struct {
  float density;  ///< The ray's own; 0 where no light was sampled.
  global const float* table;
  float travelled;  ///< From there to the ray's origin, straight through glass.
  bool skips_many;  ///< Whether it leaves the lights that are one of many to sampling.
  float etendue;    ///< As rk_caustic_etendue.
  const RkPhotons* photons;
  float distant_share;  ///< What a backdrop leaves to be seen of the sun and the environment.
  float3* by_group;     ///< Unless it is null, the light is also added to its layer in here.
} RkMisContext;

RK_INLINE float3 rk_note_group(RkMisContext mis, uint layer, float3 light) {
  if (RK_GROUP_LAYERS && mis.by_group) mis.by_group[layer] += light;
  return light;
}

RK_INLINE RkMisContext rk_mis_context(const RkScene* scene, float density) {
  const RkMisContext mis = {density, scene->light_table, 0.0f, false, 0.0f, 0, 1.0f, 0};
  return mis;
}

RK_INLINE bool rk_skips_many(float density) {
  return density > 0.0f && density < RK_MIN_DENSITY_TO_MEET_MANY;
}

/// The weight of a light sample against a ray of that density.
RK_INLINE float rk_light_sample_weight(RkLightSample light, float density) {
  const bool has_rival = light.density > 0.0f && !(light.is_one_of_many && rk_skips_many(density));
  return has_rival ? rk_mis_weight(light.density, density) : 1.0f;
}

RK_INLINE float3 rk_sky_along(const RkScene* scene, RkRay ray, RkMisContext mis) {
  const float2 uv = rk_sky_uv(scene, ray.direction);
  float3 radiance = rk_sky_at(scene, uv);
  const bool is_sampled = mis.density > 0.0f && mis.table[rk_first_sky_entry(scene)] < 1.0f;
  if (!is_sampled && !(mis.etendue > 0.0f && rk_sky_is_lit(scene))) return radiance;
  const RkSkyPlace place = rk_sky_place(scene, uv);
  radiance *= rk_share_of_caustic(mis.photons, mis.etendue, rk_first_sky_entry(scene) + place.bin, ray,
                                  RK_FAR, rk_luminance(radiance));
  return is_sampled ? radiance * rk_mis_weight(mis.density, rk_sky_density(scene, mis.table, place))
                    : radiance;
}

RK_INLINE float3 rk_surface_emission(const RkScene* scene, RkRay ray, const RkSurface* surface,
                                     RkMisContext mis) {
  if (mis.density <= 0.0f && mis.etendue <= 0.0f) return surface->emission;
  const uint light = rk_light_of_surface(scene, surface);
  if (light == RK_NONE) return surface->emission;
  float weight = rk_share_of_caustic(mis.photons, mis.etendue, (int)scene->lights[light].group, ray,
                                     ray.reach, rk_luminance(surface->emission));
  if (mis.density > 0.0f)
    weight *=
        rk_mis_weight(mis.density, rk_emitter_density(scene, mis.table, light, surface, ray, ray.reach));
  return surface->emission * weight;
}

/// That of the lights which are not in the BVH.
RK_INLINE float3 rk_lights_along(const RkScene* scene, RkRay ray, RkMisContext mis, bool from_camera) {
  float3 sum = rk_splat3(0.0f);
  const uint end =
      from_camera || mis.skips_many ? scene->world.first_optional_node : scene->world.intersectable_nodes;
  for (uint at = 0u; at < end;) {
    const RkLightNode node = scene->light_nodes[at];
    const bool is_met = rk_meets_node(node, ray);
    at = is_met ? at + 1u : node.end;
    if (!is_met || node.second_child != 0u) continue;
    const RkLight light = scene->lights[node.first_light];
    if (from_camera && (light.flags & RK_LIGHT_HIDDEN)) continue;
    const RkLightHit found = rk_intersect_light(scene, light, ray);
    if (!(found.density > 0.0f && (mis.travelled == 0.0f || found.distance > mis.travelled))) continue;
    float weight = rk_share_of_caustic(mis.photons, mis.etendue, (int)light.group, ray, found.distance,
                                       rk_luminance(found.radiance));
    if (mis.density > 0.0f)
      weight *= rk_mis_weight(
          mis.density, found.density * rk_light_probability(scene, mis.table, node.first_light, ray.origin));
    if (RK_HAS_BACKDROP && found.distance >= RK_FAR) weight *= mis.distant_share;
    sum += rk_note_group(mis, light.layer, found.radiance * weight);
  }
  return sum;
}

/// All the light that is emitted back along a ray: by the surface that it hits, or else the environment, and
/// by lights on the way.
RK_INLINE float3 rk_emission_along(const RkScene* scene, RkRay ray, RkHit hit, const RkSurface* surface,
                                   RkMisContext mis, bool from_camera) {
  if (mis.travelled > 0.0f) ray.origin -= ray.direction * mis.travelled;
  ray.reach = rk_is_hit(hit) ? hit.distance + mis.travelled : RK_FAR;
  float3 sum = rk_splat3(0.0f);
  if (!rk_is_hit(hit))
    sum = rk_note_group(mis, RK_GROUP_ENVIRONMENT,
                        rk_sky_along(scene, ray, mis) * (RK_HAS_BACKDROP ? mis.distant_share : 1.0f));
  else if (rk_max3(surface->emission) > 0.0f)
    sum = rk_note_group(mis, RK_GROUP_OTHER, rk_surface_emission(scene, ray, surface, mis));
  return sum + rk_lights_along(scene, ray, mis, from_camera);
}
