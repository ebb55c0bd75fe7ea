#pragma once

#include <geometry/scene.h>
#include <shading/surface_point.h>

#if RK_HAS_SHADERS

#define RK_KEEP_SHADED_ROW(vector, scalar) shaded.vector = rk_float4(surface.vector, surface.scalar);
#define RK_TAKE_SHADED_ROW(vector, scalar) \
  surface->vector = rk_xyz(shaded.vector); \
  surface->scalar = shaded.vector.w;

#ifndef RK_READS_SHADED
/// The host generates it, after the shaders themselves. See shading/shaders.h.
RK_INLINE void rk_run_shader(const RkScene* scene, RkSurface* surface, uint shader,
                             global const float4* values);

RK_INLINE float3 rk_saturate3(float3 v) { return fmin(fmax(v, rk_splat3(0.0f)), rk_splat3(1.0f)); }

/// The rest of the tracer relies on these ranges. NaN and infinity glow in magenta, as in the viewer.
RK_INLINE void rk_limit_shaded_values(RkSurface* surface, float3 unshaded_normal) {
  const float all = rk_sum3(surface->base_color + surface->emission + surface->normal) + surface->metallic +
                    surface->roughness + surface->ior + surface->transmission;
  if (!(fabs(all) < RK_FAR)) {
    surface->base_color = rk_splat3(0.0f);
    surface->emission = make_float3(1.0f, 0.0f, 1.0f);
    surface->normal = unshaded_normal;
  }
  surface->base_color = rk_saturate3(surface->base_color);
  surface->emission = fmax(surface->emission, rk_splat3(0.0f));
  surface->specular_color = fmax(surface->specular_color, rk_splat3(0.0f));
  surface->sheen_color = rk_saturate3(surface->sheen_color);
  surface->ior = fmin(fmax(surface->ior, 0.1f), 1000.0f);
  surface->metallic = rk_saturate(surface->metallic);
  surface->roughness = rk_saturate(surface->roughness);
  surface->transmission = rk_saturate(surface->transmission);
  surface->specular = rk_saturate(surface->specular);
  surface->anisotropy = rk_saturate(surface->anisotropy);
  surface->clearcoat = rk_saturate(surface->clearcoat);
  surface->clearcoat_roughness = rk_saturate(surface->clearcoat_roughness);
  surface->sheen_roughness = rk_saturate(surface->sheen_roughness);
  const float square = dot(surface->normal, surface->normal);
  surface->normal = square > 1e-30f ? surface->normal * rsqrt(square) : unshaded_normal;
}

/// The surface's normals still face its triangle's front. A shader gets them on the ray's side.
RK_INLINE RkShaded rk_shade(const RkScene* scene, RkSurface surface) {
  global const RkMaterial* material = scene->materials + surface.material;
  const float side = surface.from_behind ? -1.0f : 1.0f;
  const float3 unshaded_normal = surface.normal;
  surface.normal *= side;
  surface.geometric_normal *= side;
  rk_run_shader(scene, &surface, material->shader, scene->shader_values + material->first_shader_value);
  surface.normal *= side;
  rk_limit_shaded_values(&surface, unshaded_normal);
  RkShaded shaded;
  RK_SHADED_ROWS(RK_KEEP_SHADED_ROW)
  shaded.rest = make_float4(surface.ior, surface.clearcoat, surface.clearcoat_roughness, 0.0f);
  return shaded;
}
#endif

RK_INLINE void rk_apply_shader(const RkScene* scene, RkSurface* surface) {
  global const RkMaterial* material = scene->materials + surface->material;
  if (material->shader == 0u) return;
#ifdef RK_READS_SHADED
  const RkShaded shaded = *scene->shaded;
#else
  const RkShaded shaded = rk_shade(scene, *surface);
#endif
  RK_SHADED_ROWS(RK_TAKE_SHADED_ROW)
  surface->ior = shaded.rest.x;
  surface->clearcoat = shaded.rest.y;
  surface->clearcoat_roughness = shaded.rest.z;
  surface->color_factor = surface->base_color / fmax(rk_float3(material->base_color), rk_splat3(1e-3f));
}

#endif
