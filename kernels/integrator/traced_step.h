#pragma once

#include <geometry/trace.h>
#include <integrator/path.h>

// For kernels in which a thread follows one path by itself.

/// Traces the path's ray, takes its step, and traces that step's shadow rays. `direct` gets what they let
/// through.
RK_INLINE RkStep rk_traced_step(RkScene* scene, RkCells cells, const RkPhotons* photons, RkPath* path,
                                RkRandom random, float4 direct[2]) {
  const RkHit hit = rk_trace(scene, rk_path_ray(path), path->state == 0u ? RK_FROM_CAMERA : RK_CLOSEST);
  const RkStep step = rk_step(scene, cells, photons, path, hit, random);
  direct[0] = direct[1] = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
  // A loop, so that traversal is compiled once.
  for (int i = step.has_shadow ? 0 : 1; i < (step.has_photon_shadow ? 2 : 1); ++i) {
    const RkShadow shadow = i == 0 ? step.shadow : step.photon_shadow;
    const float4 light =
        rk_passed_light(scene, &shadow, rk_trace_transmittance(scene, rk_ray_of_shadow(&shadow)));
    if (i == 0)
      direct[0] = light;
    else
      direct[1] = light;
  }
  return step;
}
