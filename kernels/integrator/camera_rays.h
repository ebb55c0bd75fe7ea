#pragma once

#include <geometry/scene.h>
#include <math/random.h>
#include <math/sampling.h>

/// The random numbers of one sample of one pixel.
RK_INLINE RkRandom rk_pixel_random(const RkScene* scene, int2 pixel, int sample) {
  return rk_random_start(scene->world.seed, (uint)pixel.y * 65536u + (uint)pixel.x, (uint)sample);
}

/// The ray from the lens's centre through a point of the picture, in pixels from its top left corner.
RK_INLINE RkRay rk_ray_through(const RkScene* scene, float2 point) {
  const RkWorld* world = &scene->world;
  const float x = (2.0f * point.x / (float)world->camera.width - 1.0f) * world->camera.half_width;
  const float y = (1.0f - 2.0f * point.y / (float)world->camera.height) * world->camera.half_height;
  const float3 aside = rk_float3(world->camera.right) * x + rk_float3(world->camera.up) * y;
  const float3 eye = rk_float3(world->camera.position), forward = rk_float3(world->camera.forward);
  return world->camera.kind == RK_CAMERA_ORTHOGRAPHIC ? rk_ray(eye + aside, forward, RK_FAR)
                             : rk_ray(eye, rk_normalize(forward + aside), RK_FAR);
}

#define RK_CAMERA_DIMENSIONS 2u

/// A ray through a random point of the pixel, and of the lens.
RK_INLINE RkRay rk_camera_ray(const RkScene* scene, int2 pixel, RkRandom* random) {
  const RkWorld* world = &scene->world;
  RkRay ray = rk_ray_through(scene, make_float2((float)pixel.x, (float)pixel.y) + rk_random2(random));
  if (world->camera.lens_radius > 0.0f) {
    const float2 u = rk_random2(random), lens = rk_on_circle(u.y) * (sqrt(u.x) * world->camera.lens_radius);
    const float3 shift = rk_float3(world->camera.right) * lens.x + rk_float3(world->camera.up) * lens.y;
    const float in_focus = world->camera.focus_distance / dot(ray.direction, rk_float3(world->camera.forward));
    ray.origin += shift;
    ray.direction = rk_normalize(ray.direction * in_focus - shift);
  } else {
    ++random->dimension;
  }
  return ray;
}
