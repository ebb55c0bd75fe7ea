#pragma once

#include <caustics/photons.h>
#include <light/sampler.h>

// How densely photons are aimed along a ray, and from that, how a caustic is shared between them and paths.

/// 1 - cos of the cone that a target fills, or 0 if the point is too near to aim.
RK_INLINE float rk_target_cone(float4 target, float3 from) {
  const float3 to_centre = rk_xyz(target) - from;
  const float sine2 = fmax(target.w * target.w / dot(to_centre, to_centre), 1e-8f);
  return sine2 < 0.9f ? sine2 / (1.0f + sqrt(1.0f - sine2)) : 0.0f;
}

/// x: the density of aiming along the ray, by area if the source is distant, and otherwise by solid angle.
/// y: the probability of not aiming. The `chosen` target counts even if rounding has put the ray outside.
RK_INLINE float2 rk_aim_density(const RkPhotons* photons, int entry, bool is_distant, float3 point,
                                float3 direction, int chosen) {
  float aimed = 0.0f, unaimed = 0.0f;
  for (int i = 0; i < RK_PHOTON_TARGETS; ++i) {
    const float share = rk_entry_probability(photons->sources[entry].target_cdf, i);
    if (share <= 0.0f) continue;
    const float4 target = photons->targets[i];
    const float3 to_centre = rk_xyz(target) - point;
    if (is_distant) {
      const float3 aside = to_centre - direction * dot(to_centre, direction);
      if (i == chosen || dot(aside, aside) <= target.w * target.w)
        aimed += share / (RK_PI * target.w * target.w);
      continue;
    }
    const float height = i > 0 ? rk_target_cone(target, point) : 0.0f;
    if (height <= 0.0f)
      unaimed += share;
    else if (i == chosen || rk_within_cone(rk_normalize(to_centre), height, direction))
      aimed += share * rk_cone_density(height);
  }
  return make_float2(aimed, unaimed);
}

/// About how many photons for each sample leave a light of that radiance, in a unit of area and solid angle.
/// Mirrors and glass keep this number, so it holds where they land too. `aim` is rk_aim_density.
RK_INLINE float rk_photon_density(const RkPhotons* photons, int entry, bool is_distant, float2 aim,
                                  float radiance) {
  return photons->map.per_sample * photons->sources[entry].rate * radiance *
         (is_distant ? aim.x : 2.0f * RK_PI * aim.x + aim.y);
}

/// The share of a caustic that is left to the path, by the power heuristic. `etendue` is the cell's projected
/// area over the density of the path's direction there.
RK_INLINE float rk_share_of_path(float photon_density, float etendue) {
  return 1.0f / (1.0f + rk_square(fmin(photon_density * etendue, 1e18f)));
}

/// The same, for a path whose ray finds that entry of the light table at `distance`.
RK_INLINE float rk_share_of_caustic(const RkPhotons* photons, float etendue, int entry, RkRay ray,
                                    float distance, float radiance) {
  if (!RK_HAS_CAUSTICS || etendue <= 0.0f) return 1.0f;
  if (photons->map.drops_caustics) return 0.0f;
  if (photons->sources[entry].rate <= 0.0f) return 1.0f;
  const bool is_distant = distance >= RK_FAR;
  const float2 aim =
      rk_aim_density(photons, entry, is_distant,
                     is_distant ? ray.origin : ray.origin + ray.direction * distance, -ray.direction, -1);
  return rk_share_of_path(fmin(rk_photon_density(photons, entry, is_distant, aim, radiance), RK_FAR),
                          etendue);
}
