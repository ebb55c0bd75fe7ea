#pragma once

// The loaded scene, for kernels of your own. docs/kernels.md describes it. What is listed here keeps
// working in every later release; other names that begin with rk_, RK_ or Rk are the program's own.
//
// The scene
//   RK_SCENE                                       among the kernel's parameters
//   RkScene scene = RK_OPEN_SCENE;                 first in its body
//   float rk_scene_radius(&scene)
//
// Pixels and random numbers
//   int2 rk_pixel()                                this thread's
//   bool rk_in_frame(&scene, pixel)
//   RkRandom rk_pixel_random(&scene, pixel, sample)
//   float rk_random(&random), float2 rk_random2(&random)
//   float3 rk_cosine_direction(normal, float2 u)
//   void rk_accumulate(&scene, frame, accumulator, color)   writes the mean of all samples so far
//
// Rays. RkRay: origin, direction, reach. RkHit: distance, u, v.
//   RkRay rk_ray(origin, direction, reach)         RK_FAR is a reach with no end
//   RkRay rk_camera_ray(&scene, pixel, &random)
//   RkRay rk_leave(&surface, direction, reach)     starts clear of the surface
//   RkHit rk_closest_hit(&scene, ray), rk_camera_hit(&scene, ray)
//   bool rk_is_hit(hit), rk_occluded(&scene, ray)
//   int rk_trace_cost(&scene, ray)
//
// Surfaces. RkSurface: position, normal, geometric_normal, uv, from_behind, object, material, base_color,
// emission, metallic, roughness, ior, transmission.
//   RkSurface rk_surface(&scene, ray, hit)
//   float3 rk_environment(&scene, direction)
//
// Scattering. RkScattering: value, density. RkBsdfSample: direction, weight, density, transmitted.
//   RkBsdf rk_bsdf(&scene, &surface, ray)
//   RkScattering rk_evaluate_bsdf(&scene, &bsdf, direction)
//   RkBsdfSample rk_sample_bsdf(&scene, &bsdf, &random)
//
// Lights. RkLightSample: direction, distance, weight, density.
//   RkLightSample rk_sample_light(&scene, position, &random)
//   RkRay rk_shadow_ray(&surface, light)
//   float3 rk_direct_light(&scene, &surface, &bsdf, &random)
//   float3 rk_light_met(&scene, ray, hit, &surface, density)
//
// Vectors: make_float2, 3 and 4, rk_splat3(x), rk_xyz(v), rk_float4(xyz, w), rk_reflect(direction, normal),
// rk_luminance(color), rk_max3(v), RK_PI.

#include <bsdf/bsdf.h>
#include <geometry/trace.h>
#include <integrator/camera_rays.h>
#include <light/emission.h>
#include <math/long_sums.h>

RK_INLINE float rk_scene_radius(const RkScene* scene) { return scene->world.radius; }

RK_INLINE int2 rk_pixel() { return make_int2((int)get_global_id(0), (int)get_global_id(1)); }

RK_INLINE bool rk_in_frame(const RkScene* scene, int2 pixel) {
  return pixel.x < scene->world.camera.width && pixel.y < scene->world.camera.height;
}

/// The environment's radiance from that direction.
RK_INLINE float3 rk_environment(const RkScene* scene, float3 direction) {
  return rk_sky_at(scene, rk_sky_uv(scene, direction));
}

/// One sample of the light that comes straight from a source, scattered by the surface. It leaves a share
/// for rk_light_met to find along the ray of rk_sample_bsdf, so use the two together.
RK_INLINE float3 rk_direct_light(RkScene* scene, const RkSurface* surface, const RkBsdf* bsdf,
                                 RkRandom* random) {
  const RkLightSample light = rk_sample_light(scene, surface->position, random);
  const RkScattering scattering = rk_evaluate_bsdf(scene, bsdf, light.direction);
  const float3 found = scattering.value * light.weight;
  if (!(rk_max3(found) > 0.0f) || rk_occluded(scene, rk_shadow_ray(surface, light))) return rk_splat3(0.0f);
  return light.density > 0.0f ? found * rk_mis_weight(light.density, scattering.density) : found;
}

/// The light that a ray meets: emission, lights with a size, or the environment. `density` is that of the
/// RkBsdfSample that made the ray, or 0 to count all of it. `surface` is not read after a miss.
RK_INLINE float3 rk_light_met(const RkScene* scene, RkRay ray, RkHit hit, const RkSurface* surface,
                              float density) {
  return rk_emission_along(scene, ray, hit, surface, rk_mis_context(scene, density), false);
}

/// Adds one sample of this thread's pixel, and writes the mean so far. It also reports the rays traced.
RK_INLINE void rk_accumulate(RkScene* scene, write_only image2d_t frame, global float4* accumulator,
                             float3 color) {
  const int2 pixel = rk_pixel();
  const uint index = (uint)pixel.y * (uint)scene->world.camera.width + (uint)pixel.x;
  const float4 term = rk_float4(fabs(rk_sum3(color)) < RK_FAR ? color : rk_splat3(0.0f), 1.0f);
  const float4 earlier = accumulator[index], sum = rk_add_term4(earlier, term, earlier.w);
  accumulator[index] = sum;
  write_imagef(frame, pixel, sum / sum.w);
  rk_count_rays(scene, index, scene->rays);
  scene->rays = 0u;
}
