#pragma once

#include <bsdf/albedo.h>
#include <shading/surface_point.h>

// What the lobes of bsdf.h take and return. Their directions are in a frame whose z is the shading normal:
// `wo` points to the viewer, and `wi` to the light. docs/extending.md gives the contract.

typedef struct {
  float3 value;   ///< The BSDF times the cosine.
  float density;  ///< Of sampling this direction.
} RkScattering;

typedef struct {
  float3 direction;
  float3 weight;  ///< Value over density; black where the path ends.
  float density;  ///< 0 for a perfect reflection or refraction.
  bool transmitted;
} RkBsdfSample;

/// What the lobes are set up from, and what each leaves for those below it.
typedef struct {
  const RkSurface* surface;
  const RkMaterial* material;  ///< For the values that have no texture.
  global const float2* albedos;
  RkFrame frame;
  float3 wo;

  float weight;         ///< The share of the light that the layers above have not taken.
  float cosine_weight;  ///< About how much light is scattered by the lobes that are sampled by the cosine.
  bool is_rough;        ///< Whether a lobe with a sampler of its own is more than a perfect mirror or glass.
  float2 specular_layer;  ///< The f0 and f90 of the base's, which also covers what lies below it.
} RkLayerStack;

RK_INLINE RkScattering rk_scattering(float3 value, float density) {
  const RkScattering scattering = {value, density};
  return scattering;
}

RK_INLINE RkScattering rk_no_scattering() { return rk_scattering(rk_splat3(0.0f), 0.0f); }

/// Its weight and density come later, from evaluating all lobes. A direction on the wrong side ends the path.
RK_INLINE RkBsdfSample rk_rough_sample(float3 direction, bool transmitted) {
  const RkBsdfSample sample = {direction, rk_splat3(0.0f), 1.0f, transmitted};
  return sample;
}

RK_INLINE RkBsdfSample rk_no_sample() { return rk_rough_sample(rk_splat3(0.0f), false); }

/// `weight` counts only if the lobe `is_perfect`. It is the share of light that goes this way, over the
/// probability that the lobe chose to.
RK_INLINE RkBsdfSample rk_lobe_sample(float3 direction, bool transmitted, bool is_perfect, float3 weight) {
  const RkBsdfSample sample = {direction, weight, is_perfect ? 0.0f : 1.0f, transmitted};
  return sample;
}
