#pragma once

#include <bsdf/lobe.h>

// A perfect mirror with no Fresnel term: clray's Nr.

typedef struct {
  float3 color;
} RkMirrorLobe;

RK_INLINE float rk_set_up_mirror(RkMirrorLobe* mirror, RkLayerStack* stack) {
  mirror->color = rk_float3(stack->material->mirror) * stack->weight;
  stack->weight -= rk_max3(mirror->color);
  return rk_max3(mirror->color);
}

RK_INLINE RkBsdfSample rk_sample_mirror(const RkMirrorLobe* mirror, float3 wo, float2 u, float u_choice) {
  return rk_lobe_sample(make_float3(-wo.x, -wo.y, wo.z), false, true, mirror->color);
}
