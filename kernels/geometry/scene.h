#pragma once

#include <math/vectors.h>
#include <shared/scene_data.h>
#include <shared/tree.h>

// The host defines RK_HAS_INSTANCES, RK_HAS_CUTOUTS, RK_HAS_LAYERS and RK_HAS_MEDIA as 0 or 1, so that a
// scene does not pay for what it lacks. RK_HAS_CUTOUTS is 2 where there are panes.
#define RK_HAS_PANES (RK_HAS_CUTOUTS > 1)

/// The kernel parameters that carry the scene.
#define RK_SCENE                                                                                       \
  RkWorld rk_world, global const float4 *RK_RESTRICT rk_records,                                       \
      global const uint4 *RK_RESTRICT rk_triangles, global const uint4 *RK_RESTRICT rk_vertices,       \
      global const uint4 *RK_RESTRICT rk_vertex_extras, global const RkObject *RK_RESTRICT rk_objects, \
      global const uint *RK_RESTRICT rk_slots, global const RkMaterial *RK_RESTRICT rk_materials,      \
      global const RkMap *RK_RESTRICT rk_maps, global const uint *RK_RESTRICT rk_texels,               \
      global const RkLight *RK_RESTRICT rk_lights, global const float *RK_RESTRICT rk_light_sums,      \
      global const uint *RK_RESTRICT rk_light_links, global const float4 *RK_RESTRICT rk_sky,          \
      global const float *RK_RESTRICT rk_sky_sums, global const float2 *RK_RESTRICT rk_albedos,        \
      global uint *RK_RESTRICT rk_ray_counters

typedef struct {
  RkWorld world;
  global const float4* records;
  global const uint4* triangles;  ///< Three vertices, and the triangle's index in its mesh.
  global const uint4* vertices;   ///< RkVertex, as a vector so that it is one load.
  global const uint4* vertex_extras;
  global const RkObject* objects;
  global const uint* slots;
  global const RkMaterial* materials;
  global const RkMap* maps;
  global const uint* texels;
  global const RkLight* lights;
  global const float* light_sums;  ///< The scene's light table, then the sums within each group.
  global const uint*
      light_links;  ///< Each group's first light and an end, then each glowing triangle's light.
  global const float4* sky;
  global const float* sky_sums;
  global const float2* albedos;
  global uint* ray_counters;
  uint rays;  ///< Traced by this thread, and not yet counted.
} RkScene;

/// Initialises an RkScene from the parameters of RK_SCENE.
#define RK_OPEN_SCENE                                                                                      \
  {                                                                                                        \
    rk_world, rk_records, rk_triangles, rk_vertices, rk_vertex_extras, rk_objects, rk_slots, rk_materials, \
        rk_maps, rk_texels, rk_lights, rk_light_sums, rk_light_links, rk_sky, rk_sky_sums, rk_albedos,     \
        rk_ray_counters, 0u                                                                                \
  }

typedef struct {
  float3 origin;
  float3 direction;  ///< Of length 1.
  float reach;
} RkRay;

typedef struct {
  float distance;
  float u, v;     ///< The weights of the triangle's second and third corners.
  uint record;    ///< RK_NONE for a miss.
  uint instance;  ///< The record of the instance that it lies in.
} RkHit;

RK_INLINE RkRay rk_ray(float3 origin, float3 direction, float reach) {
  RkRay ray;
  ray.origin = origin;
  ray.direction = direction;
  ray.reach = reach;
  return ray;
}

RK_INLINE bool rk_is_hit(RkHit hit) { return hit.record != RK_NONE; }

RK_INLINE global const float4* rk_record_at(const RkScene* scene, uint index) {
  return scene->records + (size_t)index * 3;
}

RK_INLINE RkTransform rk_load_record(const RkScene* scene, uint index) {
  global const float4* rows = rk_record_at(scene, index);
  RkTransform record;
  record.x = rk_load4(rows);
  record.y = rk_load4(rows + 1);
  record.z = rk_load4(rows + 2);
  return record;
}

RK_INLINE global const RkInstance* rk_instance_at(const RkScene* scene, uint record) {
  return (global const RkInstance*)rk_record_at(scene, record);
}

/// `slot` is RkTriangle::slot.
RK_INLINE uint rk_material_index(const RkScene* scene, uint slot, uint instance) {
  const uint first = RK_HAS_INSTANCES ? rk_instance_at(scene, instance)->first_slot : 0u;
  return scene->slots[first + (slot & ~RK_SLOT_CUTOUT)];
}

RK_INLINE void rk_count_rays(const RkScene* scene, uint counter, uint rays) {
  global uint* words = scene->ray_counters + 2 * (counter % RK_RAY_COUNTERS);
  if (atomic_add(words, rays) > ~rays) atomic_add(words + 1, 1u);
}
