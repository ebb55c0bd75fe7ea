// Traces the film's own camera rays again, and adds up what they meet.
#include <denoise/guide.h>
#include <raykiln.h>

#define MAX_MIRRORS 4

/// The direction through glass or off a mirror; zero for any other surface.
RK_INLINE float3 specular_direction(const RkSurface* surface, float3 direction) {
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
  const float depth_per_distance = rk_depth_per_distance(&scene.world.camera, ray.direction);

  RkGuideSums guide;
  guide.albedo = guide.normal = guide.emission = rk_splat3(0.0f);
  guide.roughness = guide.depth = guide.hits = 0.0f;
  float3 tint = rk_splat3(1.0f);
  // What a mirror shows is treated as lying behind it, which is also how it moves with the camera.
  for (int mirrors = 0; mirrors <= MAX_MIRRORS; ++mirrors) {
    const RkHit hit = rk_camera_hit(&scene, ray);
    RkSurface surface;
    if (rk_is_hit(hit)) surface = rk_surface(&scene, ray, hit);
    const float3 emission =
        rk_emission_along(&scene, ray, hit, &surface, rk_mis_context(&scene, 0.0f), mirrors == 0);
    if (mirrors == 0 && (rk_is_hit(hit) || !RK_HAS_BACKDROP)) guide.emission = emission;
    if (!rk_is_hit(hit)) {
      if (mirrors > 0) guide.albedo = tint * emission;
      guide.roughness = 0.0f;
      break;
    }
    const float3 gloss = rk_splat3(0.04f * surface.specular * (1.0f - surface.metallic));
    const float3 color = mix(surface.base_color, surface.diffuse_transmission_color,
                             surface.diffuse_transmission * (1.0f - surface.metallic));
    const float3 seen = color + gloss + (mirrors > 0 ? emission : rk_splat3(0.0f));
    guide.albedo = tint * seen;
    guide.roughness = surface.roughness;
    guide.normal = surface.normal;
    guide.depth += hit.distance * depth_per_distance;
    guide.hits = 1.0f;
    const float3 onward = specular_direction(&surface, ray.direction);
    if (dot(onward, onward) == 0.0f) break;
    tint *= surface.base_color;
    ray = rk_leave(&surface, onward, RK_FAR);
  }

  global RkGuide* sums = guides + ((size_t)y * width + x);
  RkGuide total = rk_pack_guide(guide);
  if (!is_first) total = rk_add_guides(total, *sums);
  *sums = total;
}
