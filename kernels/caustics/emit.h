#pragma once

#include <caustics/aim.h>

// Where a photon starts.

typedef struct {
  RkRay ray;
  float3 flux;
  float density;  ///< As RkPhoton::density.
  float inverse_range2;
  int entry, target;
  uint light;  ///< RK_NONE if it is distant.
} RkEmission;

/// `u` picks a point of the target.
RK_INLINE void rk_emit_from_afar(const RkScene* scene, const RkPhotons* photons, float2 u, RkRandom* random,
                                 RkEmission* emission) {
  const RkLightSample light = rk_sample_entry(scene, emission->entry, rk_splat3(0.0f), rk_random2(random),
                                              rk_random_independent(random, 0u));
  const float4 target = photons->targets[emission->target];
  const float3 point = rk_xyz(target) + rk_to_world(rk_frame_around(light.direction),
                                                    rk_around_z(0.0f, target.w * sqrt(u.x), u.y));
  const float back = photons->map.scene_radius + dot(rk_xyz(photons->targets[0]) - point, light.direction);
  emission->ray = rk_ray(point + light.direction * back, -light.direction, RK_FAR);
  const float2 aim =
      rk_aim_density(photons, emission->entry, true, point, -light.direction, emission->target);
  emission->flux = light.weight * (1.0f / aim.x);
  emission->density = rk_photon_density(photons, emission->entry, true, aim, rk_sampled_radiance(light));
}

/// `u` picks a direction.
RK_INLINE void rk_emit_nearby(const RkScene* scene, const RkPhotons* photons, float2 u, RkRandom* random,
                              RkEmission* emission) {
  float2 choices = rk_random2(random);
  float pick = choices.x, probability;
  const uint light = rk_pick_light(scene, emission->entry, rk_splat3(0.0f), false, &pick,
                                   rk_random_independent(random, 0u), &probability);
  const RkLight chosen = scene->lights[light];
  const RkEmitter emitter = rk_sample_emitter(scene, chosen, rk_random2(random), choices.y);

  // With no aim, a spot or a point fills its cone evenly, and a surface emits by the cosine.
  const bool fills_cone = emitter.area <= 0.0f || emitter.spot.falloff_scale > 0.0f;
  const float own_height = emitter.spot.falloff_scale > 0.0f
                               ? 1.0f + emitter.spot.falloff_offset / emitter.spot.falloff_scale
                               : 2.0f;
  const float3 own_axis = rk_float3(emitter.spot.axis);
  const float4 target = photons->targets[emission->target];
  const float height = emission->target > 0 ? rk_target_cone(target, emitter.position) : 0.0f;
  const float3 direction =
      height > 0.0f || fills_cone
          ? rk_sample_cone(height > 0.0f ? rk_normalize(rk_xyz(target) - emitter.position) : own_axis,
                           height > 0.0f ? height : own_height, u)
          : rk_cosine_direction(emitter.normal, u);
  const float cosine = emitter.area > 0.0f ? fmax(dot(direction, emitter.normal), 0.0f) : 1.0f;
  const float2 aim =
      rk_aim_density(photons, emission->entry, false, emitter.position, direction, emission->target);
  const float density = aim.x + aim.y * (fills_cone ? rk_cone_density(own_height) : cosine / RK_PI);
  const float3 intensity = emitter.intensity * rk_point_falloff(scene, emitter.spot, -direction, 0.0f);

  // A point light may lie in a ceiling.
  emission->ray =
      rk_ray(emitter.position + direction * (2e-6f * rk_max3(rk_abs3(emitter.position))), direction, RK_FAR);
  emission->flux = cosine > 0.0f ? intensity * (cosine / (density * probability)) : rk_splat3(0.0f);
  emission->density =
      rk_photon_density(photons, emission->entry, false, aim,
                        emitter.area > 0.0f ? rk_luminance(intensity) / emitter.area : RK_FAR);
  emission->inverse_range2 = emitter.spot.inverse_range2;
  emission->light = light;
}

/// The photons share out a jittered grid of numbers in tiles of 8 x 4, so that a warp's rays stay close.
/// `table` is the CDF of their sources.
RK_INLINE RkEmission rk_emit_photon(const RkScene* scene, const RkPhotons* photons, global const float* table,
                                    uint index, RkRandom random) {
  const uint side = photons->map.side, tile = index / 32u;
  const uint column = tile / (side / 8u) * 4u + index / 8u % 4u, row = tile % (side / 8u) * 8u + index % 8u;
  float x = fmin(((float)column + rk_random_independent(&random, 0u)) / (float)side, RK_ONE_MINUS_EPSILON);
  const float y = ((float)row + rk_random_independent(&random, 1u)) / (float)side;
  RkEmission emission;
  emission.entry =
      rk_sample_cdf(table, (int)scene->world.light_table_size - 1, &x, rk_random_independent(&random, 2u));
  emission.target = rk_sample_cdf(photons->sources[emission.entry].target_cdf, RK_PHOTON_TARGETS, &x,
                                  rk_random_independent(&random, 3u));
  emission.inverse_range2 = 0.0f;
  emission.light = RK_NONE;
  if (emission.entry >= rk_first_sky_entry(scene) ||
      rk_group_root(scene, emission.entry).radius2 >= RK_DISTANT_NODE)
    rk_emit_from_afar(scene, photons, make_float2(x, y), &random, &emission);
  else
    rk_emit_nearby(scene, photons, make_float2(x, y), &random, &emission);
  emission.flux *= 1.0f / (rk_entry_probability(table, emission.entry) * (float)side * (float)side);
  emission.density = fmin(emission.density, RK_FAR);
  return emission;
}

/// Which sample reads it. They take turns as in a Bayer matrix, so that each one's photons are evenly spread.
RK_INLINE uint rk_layer_of_photon(const RkPhotonMap* map, uint index) {
  const uint row = index % 4u, mixed = row ^ (index / 8u % 4u);
  return (((mixed & 1u) | (row & 1u) << 1 | (mixed & 2u) << 1 | (row & 2u) << 2) ^ map->seed) &
         (map->samples - 1u);
}
