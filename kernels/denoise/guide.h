#pragma once

#include <math/vectors.h>
#include <shared/denoise_data.h>

/// The values of an RkGuide.
typedef struct {
  float3 albedo;
  float roughness;
  float3 normal;
  float depth;
  float3 emission;  ///< The light that came straight to the camera.
  float hits;       ///< The samples that hit a surface.
} RkGuideSums;

RK_INLINE RkGuideSums rk_unpack_guide(RkGuide guide) {
  const RkGuideSums sums = {rk_xyz(guide.albedo), guide.albedo.w,         rk_xyz(guide.normal),
                            guide.normal.w,       rk_xyz(guide.emission), guide.emission.w};
  return sums;
}

RK_INLINE RkGuide rk_pack_guide(RkGuideSums sums) {
  const RkGuide guide = {rk_float4(sums.albedo, sums.roughness), rk_float4(sums.normal, sums.depth),
                         rk_float4(sums.emission, sums.hits)};
  return guide;
}

RK_INLINE RkGuide rk_add_guides(RkGuide a, RkGuide b) {
  const RkGuide sum = {a.albedo + b.albedo, a.normal + b.normal, a.emission + b.emission};
  return sum;
}
