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
  const float x = (2.0f * point.x / (float)world->width - 1.0f) * world->camera_right.w;
  const float y = (1.0f - 2.0f * point.y / (float)world->height) * world->camera_up.w;
  const float3 aside = rk_xyz(world->camera_right) * x + rk_xyz(world->camera_up) * y;
  const float3 eye = rk_xyz(world->camera_position), forward = rk_xyz(world->camera_forward);
  return world->orthographic ? rk_ray(eye + aside, forward, RK_FAR)
                             : rk_ray(eye, rk_unit(forward + aside), RK_FAR);
}

#define RK_CAMERA_DIMENSIONS 2u

/// A ray through a random point of the pixel, and of the lens.
RK_INLINE RkRay rk_camera_ray(const RkScene* scene, int2 pixel, RkRandom* random) {
  const RkWorld* world = &scene->world;
  RkRay ray = rk_ray_through(scene, make_float2((float)pixel.x, (float)pixel.y) + rk_random2(random));
  if (world->camera_position.w > 0.0f) {
    const float2 u = rk_random2(random), lens = rk_on_circle(u.y) * (sqrt(u.x) * world->camera_position.w);
    const float3 shift = rk_xyz(world->camera_right) * lens.x + rk_xyz(world->camera_up) * lens.y;
    const float in_focus = world->camera_forward.w / dot(ray.direction, rk_xyz(world->camera_forward));
    ray.origin += shift;
    ray.direction = rk_unit(ray.direction * in_focus - shift);
  } else {
    ++random->dimension;
  }
  return ray;
}
