#pragma once

#include <math/vectors.h>
#include <shared/scene_buffers.h>
#include <shared/scene_data.h>
#include <shared/shaded.h>

// The host defines each RK_HAS_ switch as 0 or 1, so that a scene does not pay for what it lacks. They are
// listed in src/render/feature_switches.cpp.

#define RK_BUFFER_PARAMETER(type, member, parameter) , global type* RK_RESTRICT parameter
#define RK_BUFFER_MEMBER(type, member, parameter) global type* member;
#define RK_BUFFER_VALUE(type, member, parameter) , parameter

#ifndef RK_HAS_SHADERS
#define RK_HAS_SHADERS 0
#endif

// The host defines this for a user's kernel, and for the built-in ones that are launched as such.
#ifdef RK_HAS_LAUNCH
#define RK_LAUNCH_PARAMETERS , RkLaunch rk_launch_state RK_LAUNCH_BUFFERS(RK_BUFFER_PARAMETER)
#define RK_LAUNCH_MEMBERS \
  RkLaunch launch;        \
  RK_LAUNCH_BUFFERS(RK_BUFFER_MEMBER)
#define RK_LAUNCH_VALUES , rk_launch_state RK_LAUNCH_BUFFERS(RK_BUFFER_VALUE)
#else
#define RK_LAUNCH_PARAMETERS
#define RK_LAUNCH_MEMBERS
#define RK_LAUNCH_VALUES
#endif

/// The kernel parameters that carry the scene.
#define RK_SCENE                                         \
  RkWorld rk_world RK_SCENE_BUFFERS(RK_BUFFER_PARAMETER) \
  RK_LAUNCH_PARAMETERS

typedef struct {
  RkWorld world;
  RK_SCENE_BUFFERS(RK_BUFFER_MEMBER)
  RK_LAUNCH_MEMBERS
  uint rays;  ///< Traced by this thread, and not yet counted.
#ifdef RK_READS_SHADED
  global const RkShaded*
      shaded;  ///< What a shader has made of this thread's hit. See entry/wavefront_shaders.cl.
#endif
} RkScene;

/// Initialises an RkScene from the parameters of RK_SCENE.
#define RK_OPEN_SCENE \
  { rk_world RK_SCENE_BUFFERS(RK_BUFFER_VALUE) RK_LAUNCH_VALUES, 0u }

typedef struct {
  float3 origin;
  float3 direction;  ///< Of length 1.
  float reach;
} RkRay;

/// All that passes from a tracer to shading. Nothing in it depends on the BVH.
typedef struct {
  float distance;
  float u, v;       ///< The weights of the triangle's second and third corners.
  uint primitive;   ///< Among the scene's triangles; RK_NONE for a miss.
  uint instance;    ///< The object whose transform places the triangle; RK_NONE if it is in world space.
  bool in_contact;  ///< Whether the face lies against the back of another, as where two solids touch.
} RkHit;

RK_INLINE RkRay rk_ray(float3 origin, float3 direction, float reach) {
  RkRay ray;
  ray.origin = origin;
  ray.direction = direction;
  ray.reach = reach;
  return ray;
}

RK_INLINE bool rk_is_hit(RkHit hit) { return hit.primitive != RK_NONE; }

RK_INLINE bool rk_is_instance(uint instance) { return RK_HAS_INSTANCES && instance != RK_NONE; }

/// `slot` is RkTriangle::slot.
RK_INLINE global const RkSlot* rk_slot(const RkScene* scene, uint slot, uint instance) {
  return scene->slots + (slot + (rk_is_instance(instance) ? scene->objects[instance].first_slot : 0u));
}

/// NVRTC reads a copied struct in rows of 16 bytes and drops the unused rows, but reads through a pointer
/// word by word. So take a copy where the values are needed, even for one colour.
RK_INLINE RkMaterial rk_load_material(const RkScene* scene, uint index) { return scene->materials[index]; }

// For passing by value. See rk_float3.
RK_INLINE RkTriangle rk_load_triangle(const RkScene* scene, uint index) { return scene->triangles[index]; }
RK_INLINE RkMap rk_load_map(const RkScene* scene, uint index) { return scene->maps[index]; }
RK_INLINE RkMedium rk_load_medium(const RkScene* scene, uint solid) { return scene->solids[solid].medium; }

RK_INLINE void rk_count_rays(const RkScene* scene, uint counter, uint rays) {
  global uint* words = scene->ray_counters + 2 * (counter % RK_RAY_COUNTERS);
  if (atomic_add(words, rays) > ~rays) atomic_add(words + 1, 1u);
}
