#pragma once

#include <math/packing.h>
#include <math/vectors.h>
#include <shared/scene_data.h>

/// Beyond this, the products in box and triangle tests leave the range of floats.
#define RK_MAX_COORDINATE 1e15f

/// Points are three floats apiece, as stencils want them.
RK_INLINE float3 rk_load_point(global const float* points, uint index) {
  global const float* point = points + 3 * (size_t)index;
  return make_float3(point[0], point[1], point[2]);
}

RK_INLINE void rk_store_point(global float* points, uint index, float3 value) {
  global float* point = points + 3 * (size_t)index;
  point[0] = value.x;
  point[1] = value.y;
  point[2] = value.z;
}

/// Shading reads `vertex`. Refitting and GL read `compact`, which takes half the memory traffic.
RK_INLINE void rk_move_vertex(global RkVertex* vertex, global float4* compact, float3 position, uint normal) {
  position = fmin(fmax(position, -RK_MAX_COORDINATE), RK_MAX_COORDINATE);
  *compact = rk_float4(position, 1.0f);
  vertex->position = rk_pack3(position);
  vertex->normal = normal;
}

RK_INLINE uint rk_pack_tangent(float3 tangent, bool mirrored) {
  const uint packed = rk_pack_direction(tangent);
  return packed == RK_NO_DIRECTION ? packed : (packed & ~1u) | (mirrored ? 1u : 0u);
}
