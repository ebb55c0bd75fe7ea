#pragma once

#include <bsdf/lobe.h>

// Iridescence. It is no lobe of its own, but changes the Fresnel term of metal, plastic and glass.

/// The eye's response to a wave delayed by `path` nanometres, in Rec. 709. It is the Fourier transform of
/// Gaussian fits to the CIE curves (Belcour and Barla 2017).
RK_INLINE float rk_sensitivity_term(float path, float area, float frequency, float variance) {
  const float angle = 2.0f * RK_PI * path;
  return area * sqrt(2.0f * RK_PI * variance) * cos(frequency * angle) * exp(-variance * angle * angle);
}

RK_INLINE float3 rk_sensitivity(float path) {
  const float x = rk_sensitivity_term(path, 5.4856e3f, 1.6810e-3f, 4.3278e-9f) +
                  rk_sensitivity_term(path, 0.9747e3f, 2.2399e-3f, 4.5282e-9f);
  const float y = rk_sensitivity_term(path, 4.4201e3f, 1.7953e-3f, 9.3046e-9f);
  const float z = rk_sensitivity_term(path, 5.2481e3f, 2.2084e-3f, 6.6121e-9f);
  return make_float3(3.2405f * x - 1.5371f * y - 0.4985f * z, -0.9693f * x + 1.8760f * y + 0.0416f * z,
                     0.0556f * x - 0.2040f * y + 1.0572f * z) *
         (1.0f / 1.0685f);
}

/// Airy's sum for one colour channel, to the second order.
RK_INLINE float rk_film_channel(float top, float base_f0, float film_ior, float inner_cosine,
                                float first_fringe, float second_fringe) {
  const float amplitude = sqrt(clamp(base_f0, 0.0f, 0.9999f)),
              base_ior = (1.0f + amplitude) / (1.0f - amplitude);
  const float bottom = mix(rk_ior_to_f0(base_ior / film_ior), 1.0f, rk_schlick_weight(inner_cosine));
  const float round_trip = clamp(top * bottom, 1e-5f, 0.9999f);
  const float below = rk_square(1.0f - top) * bottom / (1.0f - round_trip);
  // Reflection off a denser layer turns the wave over; two such turns cancel.
  const float turn = (film_ior > 1.0f) == (base_ior > film_ior) ? -1.0f : 1.0f;
  const float fringes = turn * sqrt(round_trip) * first_fringe + round_trip * second_fringe;
  return rk_saturate(top + below + 2.0f * (below - (1.0f - top)) * fringes);
}

/// The reflectance of a film, `thickness` nanometres thick, on a base with reflectance `base_f0`.
RK_NOINLINE float3 rk_film_reflectance(float3 base_f0, float film_ior, float thickness, float cosine) {
  film_ior = mix(1.0f, film_ior, rk_saturate(thickness / 0.03f));
  const float inner2 = rk_refracted_cosine2(cosine, film_ior);
  if (inner2 <= 0.0f) return rk_splat3(1.0f);
  const float inner = sqrt(inner2), path = 2.0f * film_ior * thickness * inner;
  const float top = mix(rk_ior_to_f0(film_ior), 1.0f, rk_schlick_weight(cosine));
  const float3 first = rk_sensitivity(path), second = rk_sensitivity(2.0f * path);
  return make_float3(rk_film_channel(top, base_f0.x, film_ior, inner, first.x, second.x),
                     rk_film_channel(top, base_f0.y, film_ior, inner, first.y, second.y),
                     rk_film_channel(top, base_f0.z, film_ior, inner, first.z, second.z));
}

/// The f0 with which Schlick's formula gives the film's reflectance at this viewing angle.
RK_INLINE float3 rk_iridescent_f0(const RkLayerStack* stack, float3 f0) {
  const RkSurface* surface = stack->surface;
  if (!RK_HAS_EXTRA_LOBES || surface->iridescence <= 0.0f || surface->film_thickness <= 0.0f) return f0;
  const float3 film =
      rk_film_reflectance(f0, stack->material->iridescence_ior, surface->film_thickness, stack->wo.z);
  const float edge = fmin(rk_schlick_weight(stack->wo.z), 0.999f);
  const float3 matched = (film - rk_splat3(edge)) * (1.0f / (1.0f - edge));
  return mix(f0, make_float3(rk_saturate(matched.x), rk_saturate(matched.y), rk_saturate(matched.z)),
             surface->iridescence);
}
