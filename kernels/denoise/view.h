#pragma once

#include <math/vectors.h>
#include <shared/denoise_data.h>

RK_INLINE bool rk_view_holds(RkView view, int x, int y) {
  return x >= 0 && y >= 0 && x < view.width && y < view.height;
}

/// From the view's axis to a pixel's centre, at distance 1 unless orthographic.
RK_INLINE float3 rk_view_aside(RkView view, int x, int y) {
  return rk_xyz(view.right) * (((float)(2 * x + 1) / (float)view.width - 1.0f) * view.right.w) +
         rk_xyz(view.up) * ((1.0f - (float)(2 * y + 1) / (float)view.height) * view.up.w);
}

/// The point that a pixel sees at that depth, relative to the camera.
RK_INLINE float3 rk_view_point(RkView view, int x, int y, float depth) {
  return rk_xyz(view.forward) * depth + rk_view_aside(view, x, y) * (view.forward.w > 0.0f ? 1.0f : depth);
}

/// Where a point, relative to the camera, shows: x and y, whole at pixels' centres, and depth.
RK_INLINE float3 rk_view_project(RkView view, float3 point) {
  const float depth = dot(point, rk_xyz(view.forward)), spread = view.forward.w > 0.0f ? 1.0f : depth;
  const float x = dot(point, rk_xyz(view.right)) / (view.right.w * spread);
  const float y = dot(point, rk_xyz(view.up)) / (view.up.w * spread);
  return make_float3((x + 1.0f) * 0.5f * (float)view.width - 0.5f,
                     (1.0f - y) * 0.5f * (float)view.height - 0.5f, depth);
}

/// About the most that a surface's depth changes from this pixel to the next.
RK_INLINE float rk_depth_slope(RkView view, int x, int y, float4 shape) {
  const bool parallel = view.forward.w > 0.0f;
  const float3 direction = parallel ? rk_xyz(view.forward) : rk_view_point(view, x, y, 1.0f);
  const float footprint = 2.0f * view.up.w / (float)view.height * (parallel ? 1.0f : shape.w);
  return footprint / fmax(fabs(dot(direction, rk_xyz(shape))), 0.05f);
}
