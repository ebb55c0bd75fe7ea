// Traces the film's own camera rays again, and adds up what they meet.
#include <raykiln.h>
#include <shared/denoise_data.h>

#define MAX_MIRRORS 4

/// The way on through glass, or off a mirror; zero where the surface shows itself.
RK_INLINE float3 way_on(const RkSurface* surface, float3 direction) {
  if (surface->roughness > 0.12f) return rk_splat3(0.0f);
  if (surface->metallic > 0.7f) return rk_reflect(direction, surface->normal);
  if (surface->transmission < 0.7f) return rk_splat3(0.0f);
  if (surface->flags & RK_MATERIAL_THIN) return direction;
  const float ratio = surface->from_behind ? surface->ior : 1.0f / surface->ior;
  const float cosine = -dot(direction, surface->normal);
  const float square = 1.0f - ratio * ratio * (1.0f - cosine * cosine);
  if (square <= 0.0f) return rk_reflect(direction, surface->normal);
  return rk_normalize(direction * ratio + surface->normal * (ratio * cosine - sqrt(square)));
}

kernel void trace_guides(RK_SCENE, global RkGuide* guides, int2 corner, int width, int first_row, int end_row,
                         int sample, int is_first) {
  RkScene scene = RK_OPEN_SCENE;
  const int x = get_global_id(0), y = first_row + get_global_id(1);
  if (x >= width || y >= end_row) return;
  const int2 pixel = make_int2(corner.x + x, corner.y + y);
  RkRandom random = rk_pixel_random(&scene, pixel, sample);
  RkRay ray = rk_camera_ray(&scene, pixel, &random);
  const float depth_per_distance = dot(ray.direction, rk_float3(scene.world.camera.forward));

  RkGuide guide;
  guide.albedo = guide.shape = guide.glow = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
  float3 tint = rk_splat3(1.0f);
  // What a mirror shows is treated as lying behind it, which is also how it moves with the camera.
  for (int mirrors = 0; mirrors <= MAX_MIRRORS; ++mirrors) {
    const RkHit hit = rk_trace(&scene, ray, mirrors == 0 ? RK_FROM_CAMERA : RK_CLOSEST);
    RkSurface surface;
    if (rk_is_hit(hit)) surface = rk_surface(&scene, ray, hit);
    const float3 met = rk_emission_along(&scene, ray, hit, &surface, rk_mis_context(&scene, 0.0f), mirrors == 0);
    if (mirrors == 0 && (rk_is_hit(hit) || !scene.world.transparent))
      guide.glow = rk_float4(met, rk_is_hit(hit) ? 1.0f : 0.0f);
    if (!rk_is_hit(hit)) {
      if (mirrors > 0) guide.albedo = rk_float4(tint * met, 0.0f);
      break;
    }
    const float3 gloss = rk_splat3(0.04f * surface.specular * (1.0f - surface.metallic));
    const float3 seen = surface.base_color + gloss + (mirrors > 0 ? met : rk_splat3(0.0f));
    guide.albedo = rk_float4(tint * seen, surface.roughness);
    guide.shape = rk_float4(surface.normal, guide.shape.w + hit.distance * depth_per_distance);
    const float3 onward = way_on(&surface, ray.direction);
    if (dot(onward, onward) == 0.0f) break;
    tint *= surface.base_color;
    ray = rk_leave(&surface, onward, RK_FAR);
  }

  global RkGuide* sums = guides + ((size_t)y * width + x);
  if (!is_first) {
    guide.albedo += sums->albedo;
    guide.shape += sums->shape;
    guide.glow += sums->glow;
  }
  *sums = guide;
}
