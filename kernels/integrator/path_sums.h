#pragma once

#include <integrator/layers.h>

// What the wavefront's paths have found so far. With photons, each path has a second sum, as many places on
// as the batch has paths, since its two shadow rays may end at once.

#define RK_PATH_SUMS                                                      \
  global float4 *RK_RESTRICT sums, global float4 *RK_RESTRICT layer_sums, \
      global float2 *RK_RESTRICT backdrop_sums
#define RK_OPEN_PATH_SUMS \
  { sums, layer_sums, backdrop_sums }

typedef struct {
  global float4* light;     ///< As RkSample::light.
  global float4* layers;    ///< RK_LAYERS for each sum.
  global float2* backdrop;  ///< For each path, with RK_HAS_BACKDROP: RkSample::clear and `unshadowed`.
} RkPathSums;

RK_INLINE global float4* rk_layer_sum(RkPathSums sums, uint number, int layer) {
  return sums.layers + ((size_t)number * RK_LAYERS + layer);
}

RK_INLINE void rk_begin_sum(RkPathSums sums, uint number, float3 light) {
  sums.light[number] = rk_float4(light, 0.0f);
  for (int layer = 0; layer < RK_LAYERS; ++layer)
    *rk_layer_sum(sums, number, layer) = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
}

RK_INLINE void rk_add_to_layer_sum(RkPathSums sums, uint number, int layer, float3 light) {
  if (rk_max3(rk_abs3(light)) > 0.0f) *rk_layer_sum(sums, number, layer) += rk_float4(light, 0.0f);
}

/// `light` is rk_passed_light.
RK_INLINE void rk_add_passed_light(RkPathSums sums, const RkShadow* shadow, float4 light) {
  sums.light[shadow->number] += light;
  for (int layer = 0; layer < RK_LAYERS; ++layer)
    rk_add_to_layer_sum(sums, shadow->number, layer,
                        rk_light_in_layer(rk_xyz(light), rk_split_of_shadow(shadow), layer));
}
