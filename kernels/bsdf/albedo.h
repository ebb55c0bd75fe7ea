#pragma once

#include <bsdf/microfacet.h>
#include <shared/albedo_tables.h>

// How much light each lobe returns, read from the tables that entry/bake_albedos.cl fills. Layers use
// this to pass on exactly what they do not reflect, and rough lobes to restore what one bounce misses.

typedef struct {
  int cell;
  float weight;
} RkTableAxis;

RK_INLINE RkTableAxis rk_table_axis(float coordinate, int cells) {
  const float place = rk_saturate(coordinate) * (float)(cells - 1);
  RkTableAxis axis;
  axis.cell = min((int)place, cells - 2);
  axis.weight = place - (float)axis.cell;
  return axis;
}

RK_INLINE float2 rk_table_1d(global const float2* cells, RkTableAxis x) {
  return mix(cells[x.cell], cells[x.cell + 1], x.weight);
}

RK_INLINE float2 rk_table_2d(global const float2* cells, int side, float first, float second) {
  const RkTableAxis x = rk_table_axis(first, side), y = rk_table_axis(second, side);
  return mix(rk_table_1d(cells + y.cell * side, x), rk_table_1d(cells + (y.cell + 1) * side, x), y.weight);
}

RK_INLINE float2 rk_table_3d(global const float2* cells, int side, float first, float second, float third) {
  const RkTableAxis z = rk_table_axis(third, side);
  return mix(rk_table_2d(cells + z.cell * side * side, side, first, second),
             rk_table_2d(cells + (z.cell + 1) * side * side, side, first, second), z.weight);
}

RK_INLINE float2 rk_ggx_albedo(global const float2* tables, float roughness, float cosine) {
  return rk_table_2d(tables + RK_GGX_TABLE, RK_GGX_SIDE, rk_safe_sqrt(cosine), roughness);
}

/// The azimuth's coordinate is the sine of the angle from the smoother axis, under a root: most of the
/// change is close to that axis.
RK_NOINLINE float2 rk_anisotropic_albedo(global const float2* tables, float roughness, float anisotropy,
                                         float3 w) {
  const float sine2 = w.x * w.x / fmax(w.x * w.x + w.y * w.y, 1e-12f);
  const RkTableAxis azimuth = rk_table_axis(sqrt(sqrt(sine2)), RK_ANISOTROPIC_AZIMUTHS);
  const int stride = RK_ANISOTROPIC_SLICE * RK_ANISOTROPIC_SIDE;
  global const float2* cells = tables + RK_ANISOTROPIC_TABLE + azimuth.cell * stride;
  return mix(rk_table_3d(cells, RK_ANISOTROPIC_SIDE, rk_safe_sqrt(w.z), roughness, anisotropy),
             rk_table_3d(cells + stride, RK_ANISOTROPIC_SIDE, rk_safe_sqrt(w.z), roughness, anisotropy),
             azimuth.weight);
}

RK_INLINE float2 rk_specular_albedo(global const float2* tables, RkMicrofacets facets, float3 w) {
  if (facets.anisotropy > 0.0f) return rk_anisotropic_albedo(tables, facets.roughness, facets.anisotropy, w);
  return rk_ggx_albedo(tables, facets.roughness, w.z);
}

/// Over all directions, weighted by the cosine.
RK_INLINE float2 rk_mean_specular_albedo(global const float2* tables, RkMicrofacets facets) {
  if (facets.anisotropy > 0.0f)
    return rk_table_2d(tables + RK_ANISOTROPIC_MEAN_TABLE, RK_ANISOTROPIC_SIDE, facets.roughness,
                       facets.anisotropy);
  return rk_table_1d(tables + RK_GGX_MEAN_TABLE, rk_table_axis(facets.roughness, RK_GGX_SIDE));
}
