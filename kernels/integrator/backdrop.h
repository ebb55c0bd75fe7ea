#pragma once

#include <integrator/boundaries.h>
#include <light/sampler.h>
#include <shading/backdrop_color.h>

// On a film with alpha, the camera sees a backdrop in place of the environment and the shadow catcher, also
// through clear glass. Alpha carries what all colours let through alike. The rest is added as light.

#define RK_HAS_GLASS (RK_HAS_SOLIDS || RK_HAS_THIN_DIELECTRICS)
/// Reflections in glass show the backdrop only as far to the side as a real one would reach, between these
/// cosines. Beyond that they show the environment, which gives glass its edges.
#define RK_BACKDROP_INNER_COSINE 0.9f
#define RK_BACKDROP_OUTER_COSINE 0.7f
/// A ray that glass has turned by less still sees a photograph at its own pixel.
#define RK_UNTURNED_COSINE 0.99995f

/// The bits of RkPath::state that scattering at this surface sets.
RK_INLINE uint rk_backdrop_flags(const RkSurface* surface, bool transmitted) {
  if (!RK_HAS_BACKDROP) return 0u;
  if (transmitted)
    return surface->transmission > 0.0f && surface->roughness <= RK_CAUSTIC_GLASS_ROUGHNESS
               ? 0u
               : RK_PATH_LOST_BACKDROP;
  return rk_is_glass(surface) && rk_is_caster(surface) ? RK_PATH_REFLECTED : RK_PATH_LOST_BACKDROP;
}

RK_INLINE bool rk_may_see_backdrop(uint state) { return RK_HAS_BACKDROP && !(state & RK_PATH_LOST_BACKDROP); }

/// Of the angle between the ray and the camera's line of sight to its origin.
RK_INLINE float rk_cosine_to_view(const RkScene* scene, RkRay ray) {
  const RkCamera* camera = &scene->world.camera;
  return dot(ray.direction, camera->kind == RK_CAMERA_ORTHOGRAPHIC
                                ? rk_float3(camera->forward)
                                : rk_normalize(ray.origin - rk_float3(camera->position)));
}

/// How much of the backdrop a ray sees if it leaves the scene. The environment has the rest.
RK_INLINE float rk_backdrop_share(const RkScene* scene, uint state, RkRay ray) {
  if (!rk_may_see_backdrop(state)) return 0.0f;
  if (!(state & RK_PATH_REFLECTED)) return 1.0f;
  return rk_saturate((rk_cosine_to_view(scene, ray) - RK_BACKDROP_OUTER_COSINE) /
                     (RK_BACKDROP_INNER_COSINE - RK_BACKDROP_OUTER_COSINE));
}

/// What a path sees of the backdrop.
typedef struct {
  float clear;   ///< The share that goes into alpha.
  float3 tint;   ///< The light that it sees beyond that share.
  float3 whole;  ///< Both together, as light.
} RkBackdropView;

/// `distance` is along the path's ray, to the shadow catcher; RK_FAR if there is none.
RK_INLINE RkBackdropView rk_view_backdrop(const RkScene* scene, const RkPath* path, float distance) {
  RkBackdropView view = {1.0f, rk_splat3(0.0f), rk_splat3(0.0f)};
  if (!RK_HAS_GLASS) return view;
  const RkRay ray = rk_path_ray(path);
  float3 seen = path->throughput;
  if (distance >= RK_FAR) {
    seen *= rk_backdrop_share(scene, path->state, ray);
    distance = 4.0f * scene->world.radius;
  } else if (RK_HAS_SOLIDS && path->state != 0u) {
    // A glass may sink into the ground, where radiance is still that inside it.
    seen *= rk_square(scene->solids[rk_top_solid(rk_solids(path))].ior);
  }
  // One wavelength has no least colour, but they all average to white.
  view.clear = path->state & RK_PATH_DISPERSED ? rk_sum3(seen) / 3.0f : -rk_max3(-seen);
  if (scene->world.backdrop.width > 0 && path->state != 0u &&
      rk_cosine_to_view(scene, ray) < RK_UNTURNED_COSINE)
    view.clear = 0.0f;
  const float3 color = rk_backdrop_behind(scene, ray.origin + ray.direction * distance);
  view.tint = color * (seen - rk_splat3(view.clear));
  view.whole = color * seen;
  return view;
}

/// About the irradiance of a point with nothing in the way. It takes no random numbers, so dividing by it
/// leaves a ratio of sums unbiased.
RK_INLINE float rk_open_irradiance(const RkScene* scene, float3 position, float3 normal) {
  const float3 above = fmax(normal, rk_splat3(0.0f)), below = normal - above;
  float sum = dot(above * above, rk_float3(scene->world.backdrop.sky_from_above)) +
              dot(below * below, rk_float3(scene->world.backdrop.sky_from_below));
  const int groups = (int)scene->world.light_groups, each = groups <= 4 ? 4 : 1;
  RK_NO_UNROLL
  for (int i = 0; i < groups * each; ++i) {
    const float2 u =
        each == 1 ? make_float2(0.5f, 0.5f) : make_float2(i & 1 ? 0.77f : 0.23f, i & 2 ? 0.77f : 0.23f);
    const RkLightSample light = rk_sample_entry(scene, i / each, position, u, 0.5f);
    sum += rk_luminance(light.weight) * fmax(dot(normal, light.direction), 0.0f) / (float)each;
  }
  return sum;
}
