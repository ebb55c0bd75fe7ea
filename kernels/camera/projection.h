#pragma once

#include <math/vectors.h>
#include <shared/camera_data.h>

// What every kind of camera takes and returns. Points are relative to the camera's position. `screen` is 0 on
// the camera's axis. Without a shift, it is (half_width, half_height) in the image's top right corner.

/// A place on the screen sees the points `offset + slope * depth`.
typedef struct {
  float3 offset, slope;
  bool diverges;  ///< Whether a pixel's footprint grows with depth. If not, `slope` has length 1.
} RkViewLine;

typedef struct {
  float2 screen;
  float depth;  ///< Not above 0 where the camera cannot see the point.
} RkProjected;

RK_INLINE float3 rk_screen_to_world(const RkCamera* camera, float2 screen) {
  return rk_float3(camera->right) * screen.x + rk_float3(camera->up) * screen.y;
}

/// Along the camera's right, up and forward axes.
RK_INLINE float3 rk_to_camera(const RkCamera* camera, float3 point) {
  return make_float3(dot(point, rk_float3(camera->right)), dot(point, rk_float3(camera->up)),
                     dot(point, rk_float3(camera->forward)));
}
