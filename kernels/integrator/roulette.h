#pragma once

#include <bsdf/lobe.h>
#include <integrator/path_state.h>
#include <shared/guide_data.h>

// Russian roulette. Once cells have been learned, it goes by what a ray is expected to add to its pixel.

#define RK_FIRST_ROULETTE 2  // Starting earlier gives more samples, but no less error in equal time.

/// The root keeps more paths than the throughput itself would, for fewer fireflies.
RK_INLINE float rk_survival_by_throughput(float3 throughput) { return fmin(sqrt(rk_max3(throughput)), 1.0f); }

/// `guide` is null unless a cell knows the light that `sample` may find. `reflected` is as in RkVisit.
RK_INLINE float rk_survival_at_surface(const RkPath* path, global const RkPathGuide* guide, float reflected,
                                       RkBsdfSample sample) {
  // The glass that the eye looks through does not count.
  const int depth = path->state & RK_PATH_DIFFUSED ? rk_path_depth(path) : rk_bounces(path);
  if (guide && depth > 0)
    return fmin(fmax(reflected * path->importance * guide->bounce_worth, guide->min_survival), 1.0f);
  // Radiance is lower inside glass only until it leaves again.
  if (depth < RK_FIRST_ROULETTE || sample.transmitted) return 1.0f;
  // A guided path's throughput is low where it finds much light, so only this surface's share counts.
  return rk_survival_by_throughput(path->importance > 0.0f ? sample.weight : path->throughput);
}

RK_INLINE bool rk_survives(RkPath* path, float probability, float u) {
  path->throughput *= 1.0f / probability;
  return u < probability;
}

/// Spares the shadow rays that can add little. `worth` is 0 where that is not known.
RK_INLINE bool rk_shadow_survives(float3* light, float worth, float u) {
  const float peak = rk_max3(*light);
  if (!(peak > 0.0f)) return false;
  const float probability = worth > 0.0f ? fmin(peak * worth, 1.0f) : 1.0f;
  *light *= 1.0f / probability;
  return u < probability;
}
