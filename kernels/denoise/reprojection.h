#pragma once

#include <camera/camera.h>

// Between a view's pixels and the points that they see, which are relative to its camera.

RK_INLINE bool rk_view_holds(const RkCamera* view, int x, int y) {
  return x >= 0 && y >= 0 && x < view->width && y < view->height;
}

/// Declares this thread's `x`, `y` and `index` in the kernel's `view`, or returns.
#define RK_VIEW_PIXEL                                   \
  const int x = get_global_id(0), y = get_global_id(1); \
  if (!rk_view_holds(&view, x, y)) return;              \
  const int index = y * view.width + x

RK_INLINE RkViewLine rk_pixel_line(const RkCamera* view, int x, int y) {
  return rk_view_line(view, make_float2((float)x + 0.5f, (float)y + 0.5f));
}

/// The point that a pixel sees at that depth.
RK_INLINE float3 rk_view_point(const RkCamera* view, int x, int y, float depth) {
  const RkViewLine line = rk_pixel_line(view, x, y);
  return line.offset + line.slope * depth;
}

/// Where a point shows: x and y, whole at pixels' centres, and depth.
RK_INLINE float3 rk_view_project(const RkCamera* view, float3 point) {
  const RkProjected projected = rk_project(view, point);
  const float2 pixel = rk_screen_to_pixels(view, projected.screen);
  return make_float3(pixel.x - 0.5f, pixel.y - 0.5f, projected.depth);
}

/// About the most that a surface's depth changes from this pixel to the next.
RK_INLINE float rk_depth_slope(const RkCamera* view, int x, int y, float3 normal, float depth) {
  const RkViewLine line = rk_pixel_line(view, x, y);
  const float footprint = 2.0f * view->half_height / (float)view->height * (line.diverges ? depth : 1.0f);
  return footprint / fmax(fabs(dot(line.slope, normal)), 0.05f);
}
