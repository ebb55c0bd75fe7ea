#pragma once

#include <camera/projection.h>

// The screen is the plane at depth 1.

RK_INLINE RkViewLine rk_unproject_perspective(const RkCamera* camera, float2 screen) {
  const RkViewLine line = {rk_splat3(0.0f), rk_float3(camera->forward) + rk_screen_to_world(camera, screen),
                           true};
  return line;
}

RK_INLINE RkProjected rk_project_perspective(const RkCamera* camera, float3 point) {
  const float3 seen = rk_to_camera(camera, point);
  const RkProjected projected = {make_float2(seen.x, seen.y) / seen.z, seen.z};
  return projected;
}
