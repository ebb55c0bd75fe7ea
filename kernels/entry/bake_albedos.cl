// Integrates the lobes of kernels/bsdf into the tables of shared/albedo_tables.h, a cell a thread.
#include <bsdf/glass.h>
#include <bsdf/sheen.h>
#include <math/random.h>

// A simulator such as Oclgrind would take hours over the full counts.
#ifndef RK_BAKE_THINNING
#define RK_BAKE_THINNING 1
#endif

/// Point `index` of a Hammersley set.
RK_INLINE float2 spread_point(int index, int count) {
  return make_float2(((float)index + 0.5f) / (float)count,
                     rk_unit_float(rk_reverse_bits((uint)index)) + 0.5f / (float)count);
}

/// Takes the next axis's coordinate out of a cell's number.
RK_INLINE float take_axis(int* cell, int side) {
  const float coordinate = (float)(*cell % side) / (float)(side - 1);
  *cell /= side;
  return coordinate;
}

RK_INLINE float3 view_direction(float root_cosine, float sine_from_y) {
  const float z = fmax(root_cosine * root_cosine, 1e-3f), radius = rk_safe_sqrt(1.0f - z * z);
  return make_float3(radius * sine_from_y, radius * rk_safe_sqrt(1.0f - sine_from_y * sine_from_y), z);
}

RK_INLINE float2 reflected(float2 alpha, float3 wo, float2 u) {
  const float3 facet = rk_ggx_sample(alpha, wo, u), wi = rk_reflect(-wo, facet);
  const float edge = rk_schlick_weight(dot(wo, facet));
  return make_float2(1.0f - edge, edge) * (wi.z > 0.0f ? rk_ggx_g2_over_g1(alpha, wo, wi) : 0.0f);
}

RK_INLINE float2 specular_cell(float2 alpha, float3 wo, int count) {
  float2 sum = make_float2(0.0f, 0.0f);
  for (int i = 0; i < count; ++i) sum += reflected(alpha, wo, spread_point(i, count));
  return sum / (float)count;
}

RK_INLINE float2 mean_specular_cell(float2 alpha, int count) {
  float2 sum = make_float2(0.0f, 0.0f);
  for (int i = 0; i < count; ++i) {
    // Roberts's additive recurrence gives the other two dimensions.
    const float2 u = make_float2(rk_unit_float((uint)i * 3242174889u), rk_unit_float((uint)i * 2447445414u));
    sum += reflected(alpha, rk_sample_cosine(spread_point(i, count)), u);
  }
  return sum / (float)count;
}

RK_INLINE float sheen_cell(float roughness, float3 wo, int count) {
  float sum = 0.0f;
  for (int i = 0; i < count; ++i) {
    const float2 u = spread_point(i, count);
    sum += rk_sheen_brdf(roughness, wo, rk_around_z(u.x, rk_safe_sqrt(1.0f - u.x * u.x), u.y));
  }
  return sum * 2.0f * RK_PI / (float)count;
}

RK_INLINE float glass_cell(float2 alpha, float eta, float3 wo, int count) {
  float sum = 0.0f;
  for (int i = 0; i < count; ++i) {
    const float3 facet = rk_ggx_sample(alpha, wo, spread_point(i, count));
    const float3 back = rk_reflect(-wo, facet), through = rk_refract(wo, facet, eta);
    const float reflectance = rk_fresnel(dot(wo, facet), eta);
    if (back.z > 0.0f) sum += reflectance * rk_ggx_g2_over_g1(alpha, wo, back);
    if (through.z < 0.0f) sum += (1.0f - reflectance) * rk_ggx_g2_over_g1(alpha, wo, through);
  }
  return sum / (float)count;
}

RK_INLINE float2 bake_cell(int cell) {
  const int count = 256 / RK_BAKE_THINNING;
  if (cell >= RK_ANISOTROPIC_MEAN_TABLE) {
    cell -= RK_ANISOTROPIC_MEAN_TABLE;
    const float roughness = take_axis(&cell, RK_ANISOTROPIC_SIDE);
    return mean_specular_cell(rk_ggx_alpha(roughness, take_axis(&cell, RK_ANISOTROPIC_SIDE)), 8 * count);
  }
  if (cell >= RK_ANISOTROPIC_TABLE) {
    cell -= RK_ANISOTROPIC_TABLE;
    const float cosine = take_axis(&cell, RK_ANISOTROPIC_SIDE),
                roughness = take_axis(&cell, RK_ANISOTROPIC_SIDE);
    const float2 alpha = rk_ggx_alpha(roughness, take_axis(&cell, RK_ANISOTROPIC_SIDE));
    return specular_cell(alpha, view_direction(cosine, rk_square(take_axis(&cell, RK_ANISOTROPIC_AZIMUTHS))),
                         count);
  }
  if (cell >= RK_GLASS_TABLE) {
    cell -= RK_GLASS_TABLE;
    const float3 wo = view_direction(take_axis(&cell, RK_GLASS_SIDE), 1.0f);
    const float2 alpha = rk_ggx_alpha(take_axis(&cell, RK_GLASS_SIDE), 0.0f);
    const float amplitude = fmax(rk_square(take_axis(&cell, RK_GLASS_SIDE) * RK_GLASS_AXIS_END), 1e-4f);
    const float eta = (1.0f + amplitude) / (1.0f - amplitude);
    return make_float2(glass_cell(alpha, eta, wo, count), glass_cell(alpha, 1.0f / eta, wo, count));
  }
  if (cell >= RK_SHEEN_TABLE) {
    cell -= RK_SHEEN_TABLE;
    const float3 wo = view_direction(take_axis(&cell, RK_GGX_SIDE), 1.0f);
    return make_float2(sheen_cell(take_axis(&cell, RK_GGX_SIDE), wo, 2 * count), 0.0f);
  }
  if (cell >= RK_GGX_MEAN_TABLE) {
    cell -= RK_GGX_MEAN_TABLE;
    return mean_specular_cell(rk_ggx_alpha(take_axis(&cell, RK_GGX_SIDE), 0.0f), 32 * count);
  }
  const float3 wo = view_direction(take_axis(&cell, RK_GGX_SIDE), 1.0f);
  return specular_cell(rk_ggx_alpha(take_axis(&cell, RK_GGX_SIDE), 0.0f), wo, 4 * count);
}

kernel void bake_albedos(global float2* tables) {
  const int cell = get_global_id(0);
  if (cell < RK_TABLE_CELLS) tables[cell] = bake_cell(cell);
}
