#pragma once

#include <math/random.h>
#include <shading/bsdf_setup.h>

typedef struct {
  float3 value;   ///< The BSDF times the cosine.
  float density;  ///< Of rk_sample_bsdf choosing this direction.
} RkScattering;

typedef struct {
  float3 direction;
  float3 weight;  ///< Value over density; black where the path ends.
  float density;  ///< 0 for a perfect reflection or refraction.
  bool transmitted;
} RkBsdfSample;

RK_INLINE void rk_add_lobe(RkScattering* sum, float3 value, float density) {
  sum->value += value;
  sum->density += density;
}

/// The exact Fresnel curve, stretched to run between the material's own f0 and f90.
RK_INLINE float3 rk_glass_reflectance(const RkBsdf* bsdf, float cosine) {
  const float exact = rk_fresnel(cosine, bsdf->eta), head_on = rk_ior_to_f0(bsdf->eta);
  if (exact >= 1.0f) return rk_splat3(1.0f);
  const float3 stretched =
      mix(bsdf->glass_f0, rk_splat3(bsdf->glass_f90), (exact - head_on) / (1.0f - head_on));
  return make_float3(fmax(stretched.x, 0.0f), fmax(stretched.y, 0.0f), fmax(stretched.z, 0.0f));
}

/// Walter and others (2007). A thin sheet transmits along the mirror image of its reflection.
RK_INLINE void rk_add_glass(const RkBsdf* bsdf, float3 wi, RkScattering* sum) {
  const bool through = wi.z < 0.0f, refracted = through && !bsdf->thin;
  if (!refracted) wi.z = fabs(wi.z);
  float3 facet = rk_normalize(refracted ? bsdf->wo + wi * bsdf->eta : bsdf->wo + wi);
  if (facet.z < 0.0f) facet = -facet;
  const float out = dot(bsdf->wo, facet), in = dot(wi, facet);
  if (!(out > 0.0f) || (refracted && in >= 0.0f)) return;
  const float jacobian = refracted ? out * -in / rk_square(in + out / bsdf->eta) : 0.25f;
  const float density = rk_ggx_vndf(bsdf->alpha, bsdf->wo, facet) * jacobian;
  const float3 reflectance = rk_glass_reflectance(bsdf, out);
  const float probability = through ? 1.0f - rk_max3(reflectance) : rk_max3(reflectance);
  float3 color = through ? bsdf->tint * probability : reflectance;
  if (refracted) color *= 1.0f / rk_square(bsdf->eta);
  rk_add_lobe(sum, color * (bsdf->glass * density * rk_ggx_g2_over_g1(bsdf->alpha, bsdf->wo, wi)),
              bsdf->glass_probability * probability * density);
}

RK_INLINE float rk_coat_reflectance(float cosine) { return mix(RK_COAT_F0, 1.0f, rk_schlick_weight(cosine)); }

RK_INLINE void rk_add_coat(const RkBsdf* bsdf, float3 direction, RkScattering* sum) {
  const RkFrame frame = rk_frame_around(bsdf->coat_normal);
  const float3 wo = rk_to_local(frame, bsdf->wo), wi = rk_to_local(frame, direction);
  if (wi.z <= 0.0f) return;
  const float2 alpha = make_float2(bsdf->coat_alpha, bsdf->coat_alpha);
  const float3 facet = rk_normalize(wo + wi);
  const float density = 0.25f * rk_ggx_vndf(alpha, wo, facet);
  const float value =
      bsdf->coat * rk_coat_reflectance(dot(wo, facet)) * density * rk_ggx_g2_over_g1(alpha, wo, wi);
  rk_add_lobe(sum, rk_splat3(value), bsdf->coat_probability * density);
}

RK_INLINE RkScattering rk_evaluate_locally(const RkScene* scene, const RkBsdf* bsdf, float3 wi) {
  RkScattering sum;
  sum.value = rk_splat3(0.0f);
  sum.density = 0.0f;
  if (!bsdf->smooth_glass && wi.z != 0.0f) rk_add_glass(bsdf, wi, &sum);
  if (!(wi.z > 0.0f)) return sum;

  float3 matte = bsdf->diffuse;
  if (bsdf->f90.x > 0.0f) {
    const float2 albedo = rk_specular_albedo(scene->albedos, bsdf->roughness, bsdf->anisotropy, wi);
    matte = matte * rk_saturate(1.0f - dot(bsdf->varnish, albedo)) +
            bsdf->rebound * rk_saturate(1.0f - albedo.x - albedo.y);
    if (!bsdf->smooth) {
      const float3 facet = rk_normalize(bsdf->wo + wi);
      const float density = 0.25f * rk_ggx_vndf(bsdf->alpha, bsdf->wo, facet);
      const float3 fresnel = mix(bsdf->f0, bsdf->f90, rk_schlick_weight(dot(wi, facet)));
      rk_add_lobe(&sum, fresnel * (density * rk_ggx_g2_over_g1(bsdf->alpha, bsdf->wo, wi)),
                  bsdf->specular_probability * density);
    }
  }
  rk_add_lobe(&sum, matte * wi.z, bsdf->cosine_probability * wi.z / RK_PI);
  if (RK_HAS_EXTRA_LOBES) {
    if (rk_max3(bsdf->sheen) > 0.0f)
      sum.value += bsdf->sheen * rk_sheen_lobe(bsdf->sheen_roughness, bsdf->wo, wi);
    if (bsdf->coat_alpha > RK_MIN_ALPHA) rk_add_coat(bsdf, wi, &sum);
  }
  return sum;
}

/// What the surface does with light that comes from `direction`. Perfect mirrors and glass do not count.
RK_INLINE RkScattering rk_evaluate_bsdf(const RkScene* scene, const RkBsdf* bsdf, float3 direction) {
  return rk_evaluate_locally(scene, bsdf, rk_to_local(bsdf->frame, direction));
}

/// Whether `u` falls in the next `probability` of its range. Either way it is made ready for the next use.
RK_INLINE bool rk_falls_within(float* u, float probability) {
  const bool within = *u < probability;
  *u = within ? fmin(*u / probability, RK_ONE_MINUS_EPSILON) : *u - probability;
  return within;
}

/// One lobe's direction, in the BSDF's frame. `density` is 0 where the lobe is perfect, and only then is
/// `weight` final; a direction of length 0 is no sample at all.
RK_INLINE RkBsdfSample rk_sample_lobe(const RkBsdf* bsdf, float2 u, float u_fresnel) {
  const float3 up = make_float3(0.0f, 0.0f, 1.0f), wo = bsdf->wo;
  RkBsdfSample sample;
  sample.direction = sample.weight = rk_splat3(0.0f);
  sample.density = 1.0f;
  sample.transmitted = false;
  float pick = u.x;

  if (rk_falls_within(&pick, bsdf->cosine_probability)) {
    sample.direction = rk_sample_cosine(make_float2(pick, u.y));
  } else if (rk_falls_within(&pick, bsdf->specular_probability + bsdf->glass_probability)) {
    const float specular_share = bsdf->specular_probability / (bsdf->specular_probability + bsdf->glass_probability);
    const bool is_glass = bsdf->glass_probability > 0.0f && u_fresnel >= specular_share;
    const bool smooth = is_glass ? bsdf->smooth_glass : bsdf->smooth;
    const float3 facet = smooth ? up : rk_ggx_sample(bsdf->alpha, wo, make_float2(pick, u.y));
    sample.direction = rk_reflect(-wo, facet);
    sample.density = smooth ? 0.0f : 1.0f;
    if (is_glass) {
      const float3 reflectance = rk_glass_reflectance(bsdf, dot(wo, facet));
      sample.transmitted =
          rk_remap(u_fresnel, specular_share, 1.0f - specular_share) >= rk_max3(reflectance);
      sample.weight = sample.transmitted ? bsdf->tint : reflectance * (1.0f / rk_max3(reflectance));
      sample.weight *= bsdf->glass / bsdf->glass_probability;
      if (sample.transmitted && bsdf->thin) sample.direction.z = -sample.direction.z;
      if (sample.transmitted && !bsdf->thin) {
        sample.direction = rk_refract(wo, facet, bsdf->eta);
        sample.weight *= 1.0f / rk_square(bsdf->eta);
      }
    } else {
      sample.weight = mix(bsdf->f0, bsdf->f90, rk_schlick_weight(wo.z)) * (1.0f / bsdf->specular_probability);
    }
  } else if (RK_HAS_EXTRA_LOBES && rk_falls_within(&pick, bsdf->coat_probability)) {
    const RkFrame frame = rk_frame_around(bsdf->coat_normal);
    const bool smooth = bsdf->coat_alpha <= RK_MIN_ALPHA;
    const float2 alpha = make_float2(bsdf->coat_alpha, bsdf->coat_alpha);
    const float3 facet = rk_to_world(
        frame, smooth ? up : rk_ggx_sample(alpha, rk_to_local(frame, wo), make_float2(pick, u.y)));
    sample.direction = rk_reflect(-wo, facet);
    if (dot(sample.direction, bsdf->coat_normal) <= 0.0f) sample.direction = rk_splat3(0.0f);
    sample.density = smooth ? 0.0f : 1.0f;
    sample.weight = rk_splat3(bsdf->coat * rk_coat_reflectance(dot(wo, facet)) / bsdf->coat_probability);
  } else if (RK_HAS_EXTRA_LOBES && bsdf->mirror_probability > 0.0f) {
    sample.direction = rk_reflect(-wo, up);
    sample.density = 0.0f;
    sample.weight = bsdf->mirror * (1.0f / bsdf->mirror_probability);
  }
  return sample;
}

RK_INLINE RkBsdfSample rk_sample_bsdf_with(const RkScene* scene, const RkBsdf* bsdf, float2 u,
                                           float u_fresnel) {
  RkBsdfSample sample = rk_sample_lobe(bsdf, u, u_fresnel);
  if (!(sample.transmitted ? sample.direction.z < 0.0f : sample.direction.z > 0.0f)) {
    sample.direction = bsdf->frame.z;
    sample.weight = rk_splat3(0.0f);
    return sample;
  }
  if (sample.density > 0.0f) {
    // Any of the rough lobes could have chosen it.
    const RkScattering all = rk_evaluate_locally(scene, bsdf, sample.direction);
    sample.density = all.density;
    sample.weight = all.density > 1e-20f ? all.value * (1.0f / all.density) : rk_splat3(0.0f);
  }
  sample.direction = rk_normalize(rk_to_world(bsdf->frame, sample.direction));
  return sample;
}

/// A direction for the path to go on in.
RK_INLINE RkBsdfSample rk_sample_bsdf(const RkScene* scene, const RkBsdf* bsdf, RkRandom* random) {
  const float2 u = rk_random2(random);
  return rk_sample_bsdf_with(scene, bsdf, u, rk_random(random));
}
