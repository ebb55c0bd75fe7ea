#pragma once

#include <integrator/camera_rays.h>

// From the scene's points to the picture.

typedef struct {
  float2 point;  ///< In pixels from the top left corner. The middle of the first pixel is (0.5, 0.5).
  int2 pixel;
  float depth;
  bool in_frame;  ///< If not, `pixel` is (-1, -1).
} RkPicturePoint;

RK_INLINE RkPicturePoint rk_picture_point(const RkCamera* camera, float3 position) {
  const RkProjected projected = rk_project(camera, position - rk_float3(camera->position));
  RkPicturePoint found;
  found.point = rk_screen_to_pixels(camera, projected.screen);
  found.depth = projected.depth;
  found.in_frame = found.depth > 0.0f && found.point.x >= 0.0f && found.point.y >= 0.0f &&
                   found.point.x < (float)camera->width && found.point.y < (float)camera->height;
  found.pixel = found.in_frame ? make_int2((int)found.point.x, (int)found.point.y) : make_int2(-1, -1);
  return found;
}

/// Through the middle of the lens.
RK_INLINE RkPicturePoint rk_to_pixel(const RkScene* scene, float3 position) {
  return rk_picture_point(&scene->world.camera, position);
}

#ifdef RK_HAS_LAUNCH
RK_INLINE RkPicturePoint rk_to_last_pixel(const RkScene* scene, float3 position) {
  return rk_picture_point(&scene->launch.last_camera, position);
}
#endif

typedef struct {
  int2 pixel;
  float3 direction;  ///< Towards the lens.
  float distance;
  float weight;  ///< From the intensity that a point sends this way to the pixel's value; 0 outside the
                 ///< picture.
} RkCameraSample;

/// Joins a point to a random point of the lens, for paths that start at a light.
RK_INLINE RkCameraSample rk_sample_camera(const RkScene* scene, float3 position, RkRandom* random) {
  const RkCamera* camera = &scene->world.camera;
  const float2 u = rk_random2(random);
  const float3 shift = rk_screen_to_world(camera, rk_on_circle(u.y) * (sqrt(u.x) * camera->lens_radius));
  const float depth = rk_to_pixel(scene, position).depth;
  // The point on the pinhole's ray that this one crosses where all is in focus.
  const RkPicturePoint seen = rk_to_pixel(scene, position - shift * (1.0f - depth / camera->focus_distance));
  const RkViewLine line = rk_view_line(camera, seen.point);
  const float3 to_lens = rk_float3(camera->position) + line.offset + shift - position;
  RkCameraSample sample;
  sample.pixel = seen.pixel;
  sample.distance = rk_length(to_lens);
  sample.direction = to_lens / sample.distance;
  const float pixel_area = camera->half_width / (float)camera->width * camera->half_height /
                           (float)camera->height * rk_square(line.diverges ? 2.0f * depth : 2.0f);
  sample.weight = seen.in_frame ? sample.distance / (depth * pixel_area) : 0.0f;
  return sample;
}
