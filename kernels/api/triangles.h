#pragma once

#include <shading/surface.h>

// Triangles by index: those of each visible object in turn, in the order of its mesh. An instance counts
// anew.

#ifdef RK_HAS_LAUNCH

typedef struct {
  float3 positions[3];
  float2 uvs[3];
  float area;
  uint object, material;
} RkCorners;

RK_INLINE uint rk_triangle_count(const RkScene* scene) { return scene->launch.triangles; }

RK_INLINE uint rk_triangle_index(const RkScene* scene, const RkSurface* surface) {
  return scene->object_records[surface->object].first_index +
         (surface->primitive - scene->objects[surface->object].first_triangle);
}

/// What a ray would have found there. An index beyond the count stands for the last triangle.
RK_INLINE RkHit rk_hit_on_triangle(const RkScene* scene, uint index, float u, float v) {
  index = min(index, scene->launch.triangles - 1u);
  uint object = 0u;
  for (uint end = scene->launch.objects; end - object > 1u;) {
    const uint middle = (object + end) / 2u;
    if (scene->object_records[middle].first_index <= index)
      object = middle;
    else
      end = middle;
  }
  global const RkObject* placed = scene->objects + object;
  const RkHit hit = {0.0f,
                     u,
                     v,
                     placed->first_triangle + (index - scene->object_records[object].first_index),
                     placed->is_instance ? object : RK_NONE,
                     false};
  return hit;
}

RK_INLINE RkCorners rk_triangle(const RkScene* scene, uint index) {
  const RkHit hit = rk_hit_on_triangle(scene, index, 0.0f, 0.0f);
  const RkTriangle triangle = rk_load_triangle(scene, hit.primitive);
  RkCorners corners;
  RK_UNROLL
  for (int i = 0; i < 3; ++i) {
    const RkVertex vertex = scene->vertices[i == 0 ? triangle.a : i == 1 ? triangle.b : triangle.c];
    corners.positions[i] = rk_float3(vertex.position);
    if (rk_is_instance(hit.instance))
      corners.positions[i] =
          rk_transform_point(rk_load_transform(scene->objects[hit.instance].to_world), corners.positions[i]);
    corners.uvs[i] = make_float2(vertex.u, vertex.v);
  }
  corners.area = 0.5f * rk_length(cross(corners.positions[1] - corners.positions[0],
                                        corners.positions[2] - corners.positions[0]));
  global const RkSlot* slot = rk_slot(scene, triangle.slot, hit.instance);
  corners.object = slot->object;
  corners.material = slot->material;
  return corners;
}

/// As seen from the front. `u` and `v` are the weights of the second and third corners.
RK_INLINE RkSurface rk_surface_at(const RkScene* scene, uint index, float u, float v) {
  const RkHit hit = rk_hit_on_triangle(scene, index, u, v);
  const RkTriangle triangle = rk_load_triangle(scene, hit.primitive);
  RkSurface place;
  rk_set_up_geometry(scene, rk_ray(rk_splat3(0.0f), make_float3(0.0f, -1.0f, 0.0f), 0.0f), hit, triangle,
                     &place);
  return rk_surface(scene, rk_ray(place.position, -place.geometric_normal, 0.0f), hit);
}

#endif
