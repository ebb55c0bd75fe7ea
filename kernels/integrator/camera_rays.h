#pragma once

#include <camera/camera.h>
#include <geometry/scene.h>
#include <math/random.h>
#include <math/sampling.h>

/// The random numbers of one sample of one pixel.
RK_INLINE RkRandom rk_pixel_random(const RkScene* scene, int2 pixel, int sample) {
  return rk_random_start(scene->world.seed, (uint)pixel.y * 65536u + (uint)pixel.x, (uint)sample);
}

/// The ray from the lens's centre through a point of the image, in pixels from its top left corner.
RK_INLINE RkRay rk_ray_through(const RkScene* scene, float2 point) {
  const RkViewLine line = rk_view_line(&scene->world.camera, point);
  return rk_ray(rk_float3(scene->world.camera.position) + line.offset,
                line.diverges ? rk_normalize(line.slope) : line.slope, RK_FAR);
}

#define RK_CAMERA_DIMENSIONS 2u

/// A ray through a random point of the pixel, and of a thin lens.
RK_INLINE RkRay rk_camera_ray(const RkScene* scene, int2 pixel, RkRandom* random) {
  const RkCamera* camera = &scene->world.camera;
  RkRay ray = rk_ray_through(scene, make_float2((float)pixel.x, (float)pixel.y) + rk_random2(random));
  if (camera->lens_radius > 0.0f) {
    const float2 u = rk_random2(random);
    const float3 shift = rk_screen_to_world(camera, rk_on_circle(u.y) * (sqrt(u.x) * camera->lens_radius));
    const float in_focus = camera->focus_distance / rk_depth_per_distance(camera, ray.direction);
    ray.origin += shift;
    ray.direction = rk_normalize(ray.direction * in_focus - shift);
  } else {
    ++random->dimension;
  }
  return ray;
}
