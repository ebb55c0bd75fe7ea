// Traces the film's own camera rays again, and adds up what they meet.
#include <denoise/guide.h>
#include <raykiln.h>

/// Enough for a filled glass before a mirror.
#define MAX_SURFACES 10

/// How a mirror or clear glass divides a ray. Any other surface has no share of either kind.
typedef struct {
  float3 reflected, transmitted;  ///< The shares of each colour.
  float3 refraction;
} SpecularSplit;

RK_INLINE SpecularSplit split_at(const RkScene* scene, const RkSurface* surface, float3 direction) {
  SpecularSplit split = {rk_splat3(0.0f), rk_splat3(0.0f), direction};
  if (RK_HAS_EXTRA_LOBES && rk_max3(rk_float3(scene->materials[surface->material].mirror)) > 0.7f)
    split.reflected = rk_float3(scene->materials[surface->material].mirror);
  else if (surface->roughness <= 0.12f && surface->metallic > 0.7f)
    split.reflected = surface->base_color;
  else if (surface->roughness <= 0.12f && surface->transmission >= 0.7f) {
    const bool is_thin = (surface->flags & RK_MATERIAL_THIN) != 0u;
    const float ratio = surface->from_behind && !is_thin ? surface->ior : 1.0f / surface->ior;
    const float cosine = fmax(-dot(direction, surface->normal), 0.0f);
    const float square = 1.0f - ratio * ratio * (1.0f - cosine * cosine);
    const float fresnel = square > 0.0f ? rk_fresnel(cosine, 1.0f / ratio) : 1.0f;
    split.reflected = rk_splat3(fresnel);
    split.transmitted = surface->base_color * (1.0f - fresnel);
    if (!is_thin && square > 0.0f)
      split.refraction = rk_normalize(direction * ratio + surface->normal * (ratio * cosine - sqrt(square)));
  }
  return split;
}

RK_INLINE float3 albedo_of(const RkSurface* surface) {
  return mix(surface->base_color, surface->diffuse_transmission_color,
             surface->diffuse_transmission * (1.0f - surface->metallic)) +
         rk_splat3(0.04f * surface->specular * (1.0f - surface->metallic));
}

/// A ray on its way through mirrors and glass.
typedef struct {
  RkRay ray;
  float3 tint;
  float share;  ///< Of the pixel's normal.
} Branch;

/// What a mirror shows is treated as lying behind it, which is also how it moves with the camera. The first
/// glass shows both of its sides, mixed with no noise. At later glass, a ray takes the stronger side.
RK_INLINE RkGuideSums follow(RkScene* scene, RkRay ray) {
  const float depth_per_distance = rk_depth_per_distance(&scene->world.camera, ray.direction);
  RkGuideSums guide;
  guide.albedo = guide.normal = guide.emission = rk_splat3(0.0f);
  guide.roughness = guide.depth = guide.hits = 0.0f;
  Branch branch = {ray, rk_splat3(1.0f), 1.0f}, waiting = {ray, rk_splat3(0.0f), 0.0f};
  float3 normal = rk_splat3(0.0f);
  bool is_main = true;
  RK_NO_UNROLL
  for (int met = 0;; ++met) {
    const RkHit hit = rk_camera_hit(scene, branch.ray);
    RkSurface surface;
    if (rk_is_hit(hit)) surface = rk_surface(scene, branch.ray, hit);
    const bool is_first = is_main && met == 0;
    const float3 emission =
        rk_emission_along(scene, branch.ray, hit, &surface, rk_mis_context(scene, 0.0f), is_first);
    if (!is_first)
      guide.albedo += branch.tint * emission;
    else if (rk_is_hit(hit) || !RK_HAS_BACKDROP)
      guide.emission = emission;
    if (is_main) guide.roughness = rk_is_hit(hit) ? surface.roughness : 0.0f;
    if (rk_is_hit(hit)) {
      normal = surface.normal;
      guide.hits = 1.0f;
      if (is_main) guide.depth += hit.distance * depth_per_distance;
      const SpecularSplit split = split_at(scene, &surface, branch.ray.direction);
      const float reflected = rk_max3(split.reflected), transmitted = rk_max3(split.transmitted);
      if (reflected + transmitted > 0.0f && met < MAX_SURFACES - 1) {
        const float3 reflection = rk_reflect(branch.ray.direction, surface.normal);
        const bool divides = is_main && waiting.share == 0.0f && transmitted > 0.0f && reflected > 0.0f;
        if (divides) {
          waiting.ray = rk_leave(&surface, reflection, RK_FAR);
          waiting.tint = branch.tint * split.reflected;
          waiting.share = reflected;
          branch.share -= reflected;
        }
        const bool passes = divides || transmitted > reflected;
        branch.tint *= passes ? split.transmitted : split.reflected;
        branch.ray = rk_leave(&surface, passes ? split.refraction : reflection, RK_FAR);
        continue;
      }
      guide.albedo += branch.tint * albedo_of(&surface);
    }
    guide.normal += normal * branch.share;
    if (!is_main || waiting.share == 0.0f) return guide;
    branch = waiting;
    is_main = false;
    met = MAX_SURFACES / 2;
  }
}

kernel void trace_guides(RK_SCENE, global RkGuide* guides, int2 corner, int width, int first_row, int end_row,
                         int sample, int is_first) {
  RkScene scene = RK_OPEN_SCENE;
  const int x = get_global_id(0), y = first_row + get_global_id(1);
  if (x >= width || y >= end_row) return;
  const int2 pixel = make_int2(corner.x + x, corner.y + y);
  RkRandom random = rk_pixel_random(&scene, pixel, sample);
  const RkRay ray = rk_camera_ray(&scene, pixel, &random);
  global RkGuide* sums = guides + ((size_t)y * width + x);
  RkGuide total = rk_pack_guide(follow(&scene, ray));
  if (!is_first) total = rk_add_guides(total, *sums);
  *sums = total;
}
