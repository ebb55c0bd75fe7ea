#pragma once

#include <bsdf/base.h>
#include <bsdf/coat.h>
#include <bsdf/diffuse_transmission.h>
#include <bsdf/mirror.h>
#include <bsdf/sheen.h>
#include <geometry/scene.h>
#include <math/random.h>

// A material is a stack of lobes, each of which passes on the light that it does not scatter. From the top,
// as X(switch, type, member, set up, evaluate, sample). See docs/extending.md.
#define RK_LOBES(X)                                                                                      \
  X(RK_HAS_EXTRA_LOBES, RkMirrorLobe, mirror, rk_set_up_mirror, RK_PERFECT, rk_sample_mirror)            \
  X(RK_HAS_EXTRA_LOBES, RkCoatLobe, coat, rk_set_up_coat, rk_evaluate_coat, rk_sample_coat)              \
  X(RK_HAS_EXTRA_LOBES, RkSheenLobe, sheen, rk_set_up_sheen, rk_evaluate_sheen, RK_COSINE_SAMPLED)       \
  X(1, RkBaseLayer, base, rk_set_up_base, rk_evaluate_base, rk_sample_base)                              \
  X(RK_HAS_EXTRA_LOBES, RkDiffuseTransmissionLobe, diffuse_transmission, rk_set_up_diffuse_transmission, \
    rk_evaluate_diffuse_transmission, rk_sample_diffuse_transmission)

/// For a lobe that is only ever a perfect reflection or refraction.
#define RK_PERFECT(lobe, albedos, wo, wi) rk_no_scattering()
/// For a lobe that adds to RkLayerStack::cosine_weight, and has no sampler of its own.
#define RK_COSINE_SAMPLED(lobe, wo, u, u_choice) rk_no_sample()

#define RK_LOBE_ONE(on, type, member, set_up, evaluate, sample) +1
#define RK_LOBE_COUNT (0 RK_LOBES(RK_LOBE_ONE))
#define RK_LOBE_MEMBER(on, type, member, set_up, evaluate, sample) type member;

typedef struct {
  RkFrame frame;
  float3 wo;  ///< Towards the viewer, in `frame`.
  RK_LOBES(RK_LOBE_MEMBER)
  /// Of using each lobe's sampler. Every index is known when compiling, so they stay in registers.
  float probabilities[RK_LOBE_COUNT];
  float cosine_probability;
  bool is_rough;  ///< Whether a sampled light can matter.
} RkBsdf;

/// How the surface scatters light back along `ray`.
RK_INLINE RkBsdf rk_bsdf(const RkScene* scene, const RkSurface* surface, RkRay ray) {
  RkBsdf bsdf;
  bsdf.frame = surface->anisotropy > 0.0f ? rk_frame_along(surface->normal, surface->tangent)
                                          : rk_frame_around(surface->normal);
  bsdf.wo = rk_to_local(bsdf.frame, -ray.direction);
  bsdf.wo.z = fmax(bsdf.wo.z, 1e-4f);
  const RkMaterial material = rk_load_material(scene, surface->material);
  RkLayerStack stack = {surface, &material, scene->albedos,         bsdf.frame, bsdf.wo, 1.0f,
                        0.0f,    false,     make_float2(0.0f, 0.0f)};
  int i = 0;
#define RK_SET_UP(on, type, member, set_up, evaluate, sample) \
  bsdf.probabilities[i++] = on ? set_up(&bsdf.member, &stack) : 0.0f;
  RK_LOBES(RK_SET_UP)
#undef RK_SET_UP

  float total = stack.cosine_weight;
  RK_UNROLL
  for (i = RK_LOBE_COUNT - 1; i >= 0; --i) total += bsdf.probabilities[i];
  const float scale = total > 1e-12f ? 1.0f / total : 0.0f;
  // The test lets the compiler drop the lobes that are switched off.
  RK_UNROLL
  for (i = 0; i < RK_LOBE_COUNT; ++i)
    bsdf.probabilities[i] = bsdf.probabilities[i] > 0.0f ? bsdf.probabilities[i] * scale : 0.0f;
  bsdf.cosine_probability = stack.cosine_weight * scale;
  bsdf.is_rough = stack.is_rough || bsdf.cosine_probability > 0.0f;
  return bsdf;
}

RK_INLINE void rk_add_lobe(RkScattering* sum, RkScattering lobe, float probability) {
  sum->value += lobe.value;
  sum->density += probability * lobe.density;
}

RK_INLINE RkScattering rk_evaluate_lobes(const RkScene* scene, const RkBsdf* bsdf, float3 wi) {
  RkScattering sum = rk_no_scattering();
  int i = 0;
#define RK_EVALUATE(on, type, member, set_up, evaluate, sample)                                             \
  if (on) rk_add_lobe(&sum, evaluate(&bsdf->member, scene->albedos, bsdf->wo, wi), bsdf->probabilities[i]); \
  ++i;
  RK_LOBES(RK_EVALUATE)
#undef RK_EVALUATE
  if (wi.z > 0.0f) sum.density += bsdf->cosine_probability * wi.z / RK_PI;
  return sum;
}

/// What the surface does with light that comes from `direction`. Perfect mirrors and glass do not count.
RK_INLINE RkScattering rk_evaluate_bsdf(const RkScene* scene, const RkBsdf* bsdf, float3 direction) {
  return rk_evaluate_lobes(scene, bsdf, rk_to_local(bsdf->frame, direction));
}

/// Picks a lobe, and returns its sample.
RK_INLINE RkBsdfSample rk_sample_lobes(const RkBsdf* bsdf, float2 u, float u_choice) {
  if (u.x < bsdf->cosine_probability)
    return rk_rough_sample(rk_sample_cosine(make_float2(rk_remap(u.x, 0.0f, bsdf->cosine_probability), u.y)),
                           false);
  // The lobes take the rest of the range from the bottom layer up.
  float rest = u.x - bsdf->cosine_probability, probability = 0.0f;
  int chosen = -1, i;
  RK_UNROLL
  for (i = RK_LOBE_COUNT - 1; i >= 0; --i) {
    if (chosen >= 0 || !(bsdf->probabilities[i] > 0.0f)) continue;
    probability = bsdf->probabilities[i];
    if (rest < probability)
      chosen = i;
    else
      rest -= probability;
  }
  u.x = rk_remap(rest, 0.0f, probability);

  RkBsdfSample result = rk_no_sample();
  i = 0;
#define RK_SAMPLE(on, type, member, set_up, evaluate, sample) \
  if (chosen == i++ && on) result = sample(&bsdf->member, bsdf->wo, u, u_choice);
  RK_LOBES(RK_SAMPLE)
#undef RK_SAMPLE
  result.weight *= 1.0f / probability;
  return result;
}

/// Gives a lobe's sample its weight and density among all lobes, and takes its direction to the world.
RK_INLINE RkBsdfSample rk_complete_sample(const RkScene* scene, const RkBsdf* bsdf, RkBsdfSample sample) {
  if (!(sample.transmitted ? sample.direction.z < 0.0f : sample.direction.z > 0.0f)) {
    sample.direction = bsdf->frame.z;
    sample.weight = rk_splat3(0.0f);
    return sample;
  }
  if (sample.density > 0.0f) {
    // Any of the rough lobes could have chosen it.
    const RkScattering all = rk_evaluate_lobes(scene, bsdf, sample.direction);
    sample.density = all.density;
    sample.weight = all.density > 1e-20f ? all.value * (1.0f / all.density) : rk_splat3(0.0f);
  }
  sample.direction = rk_normalize(rk_to_world(bsdf->frame, sample.direction));
  return sample;
}

RK_INLINE RkBsdfSample rk_sample_bsdf_with(const RkScene* scene, const RkBsdf* bsdf, float2 u,
                                           float u_choice) {
  return rk_complete_sample(scene, bsdf, rk_sample_lobes(bsdf, u, u_choice));
}

/// A direction for the path to go on in.
RK_INLINE RkBsdfSample rk_sample_bsdf(const RkScene* scene, const RkBsdf* bsdf, RkRandom* random) {
  const float2 u = rk_random2(random);
  return rk_sample_bsdf_with(scene, bsdf, u, rk_random(random));
}
