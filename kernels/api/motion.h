#pragma once

#include <shading/surface.h>

#ifdef RK_HAS_LAUNCH

/// Where this point of the surface was at the last launch. On an object that is new, where it is now.
RK_INLINE float3 rk_last_position(const RkScene* scene, const RkSurface* surface) {
  if (!scene->launch.has_moved || surface->object >= scene->launch.objects) return surface->position;
  global const RkObjectRecord* record = scene->object_records + surface->object;
  float3 point = surface->position;
  if (record->deforms) {
    const RkTriangle triangle = rk_load_triangle(scene, surface->primitive);
    const float3 a = rk_xyz(scene->last_positions[triangle.a + record->position_shift]),
                 b = rk_xyz(scene->last_positions[triangle.b + record->position_shift]),
                 c = rk_xyz(scene->last_positions[triangle.c + record->position_shift]);
    point = a + (b - a) * surface->barycentrics.x + (c - a) * surface->barycentrics.y;
  }
  return rk_transform_point(rk_load_transform(record->to_last), point);
}

#endif
