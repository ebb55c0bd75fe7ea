#pragma once

#include <camera/projection.h>

// Parallel rays. The screen is the plane through the camera's position.

RK_INLINE RkViewLine rk_unproject_orthographic(const RkCamera* camera, float2 screen) {
  const RkViewLine line = {rk_screen_to_world(camera, screen), rk_float3(camera->forward), false};
  return line;
}

RK_INLINE RkProjected rk_project_orthographic(const RkCamera* camera, float3 point) {
  const float3 seen = rk_to_camera(camera, point);
  const RkProjected projected = {make_float2(seen.x, seen.y), seen.z};
  return projected;
}
