#pragma once

#include <camera/camera.h>
#include <shading/texture.h>

/// The backdrop's colour behind a point of the scene.
RK_INLINE float3 rk_backdrop_behind(const RkScene* scene, float3 point) {
  const RkBackdrop* backdrop = &scene->world.backdrop;
  if (backdrop->width == 0) return rk_float3(backdrop->color);
  const RkCamera* camera = &scene->world.camera;
  const float2 pixel =
      rk_screen_to_pixels(camera, rk_project(camera, point - rk_float3(camera->position)).screen);
  const RkTaps x = rk_taps(backdrop->corner_x + backdrop->extent_x * pixel.x / (float)camera->width,
                           backdrop->width, RK_WRAP_CLAMP, false),
               y = rk_taps(backdrop->corner_y + backdrop->extent_y * pixel.y / (float)camera->height,
                           backdrop->height, RK_WRAP_CLAMP, false);
  global const float4 *upper = scene->backdrop + y.first * backdrop->width,
                      *lower = scene->backdrop + y.second * backdrop->width;
  return rk_float3(backdrop->color) * rk_xyz(mix(mix(upper[x.first], upper[x.second], x.weight),
                                                 mix(lower[x.first], lower[x.second], x.weight), y.weight));
}
