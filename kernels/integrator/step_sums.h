#pragma once

#include <integrator/path.h>
#include <integrator/path_sums.h>

/// Adds what a step has found by itself to its path's sums, which the first step begins.
RK_INLINE void rk_add_step(RkPathSums sums, uint number, const RkStep* step, bool is_first) {
  if (is_first)
    rk_begin_sum(sums, number, step->light);
  else if (rk_sum3(rk_abs3(step->light)) != 0.0f)
    sums.light[number] += rk_float4(step->light, 0.0f);
  for (int layer = 0; layer < RK_LAYERS; ++layer)
    rk_add_to_layer_sum(sums, number, layer, rk_step_light_in_layer(step, layer));
  if (RK_HAS_BACKDROP && (is_first || step->clear != 0.0f))
    sums.backdrop[number] = make_float2(step->clear, step->unshadowed);
}
