#pragma once

#include <camera/orthographic.h>
#include <camera/perspective.h>

// The kinds of camera besides the perspective one, as X(kind, unproject, project). See docs/extending.md.
#define RK_CAMERA_KINDS(X) X(RK_CAMERA_ORTHOGRAPHIC, rk_unproject_orthographic, rk_project_orthographic)

/// `point` is in pixels from the image's top left corner.
RK_INLINE RkViewLine rk_view_line(const RkCamera* camera, float2 point) {
  const float2 screen =
      make_float2((2.0f * point.x / (float)camera->width - 1.0f) * camera->half_width + camera->shift_x,
                  (1.0f - 2.0f * point.y / (float)camera->height) * camera->half_height + camera->shift_y);
#define RK_CASE(value, unproject, project) \
  if (camera->kind == value) return unproject(camera, screen);
  RK_CAMERA_KINDS(RK_CASE)
#undef RK_CASE
  return rk_unproject_perspective(camera, screen);
}

/// `point` is relative to the camera's position.
RK_INLINE RkProjected rk_project(const RkCamera* camera, float3 point) {
#define RK_CASE(value, unproject, project) \
  if (camera->kind == value) return project(camera, point);
  RK_CAMERA_KINDS(RK_CASE)
#undef RK_CASE
  return rk_project_perspective(camera, point);
}

/// In pixels from the image's top left corner.
RK_INLINE float2 rk_screen_to_pixels(const RkCamera* camera, float2 screen) {
  return make_float2(
      ((screen.x - camera->shift_x) / camera->half_width + 1.0f) * 0.5f * (float)camera->width,
      (1.0f - (screen.y - camera->shift_y) / camera->half_height) * 0.5f * (float)camera->height);
}

/// The depth that a camera ray gains for each unit of its length.
RK_INLINE float rk_depth_per_distance(const RkCamera* camera, float3 direction) {
  return rk_project(camera, direction).depth;
}
