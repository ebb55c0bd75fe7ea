#pragma once

#include <geometry/intersect.h>
#include <math/random.h>
#include <shading/pane.h>

// The steps of one ray through the BVH. trace.h, trace_queue.h, vector_walk.h and bundle.h schedule them.

#define RK_CLOSEST 0
#define RK_FROM_CAMERA 1  // The closest hit, but for the backs of single-sided materials.
#define RK_ANY 2

/// A reference and, unless any hit will do, the key of its box. Stacks are private, since one in shared
/// memory is no faster.
typedef uint2 RkStackEntry;

typedef struct {
  RkRayFrame ray;
  RkHit hit;
  uint at;    ///< A reference.
  uint* top;  ///< Of the stack.
  uint instance;             ///< As RkHit::instance, for the space that the ray is in.
  float3 origin, direction;  ///< In the world.
  uint salt;                 ///< Decides which half-transparent surfaces stop this ray.
  bool passes_panes;
  uint colors;  ///< A bit for each of red, green and blue that panes have let through.
} RkWalk;

RK_INLINE void rk_push(RkWalk* walk, uint ref, uint key, int query) {
  if (query == RK_ANY)
    *walk->top = ref;
  else
    *(RkStackEntry*)walk->top = make_uint2(ref, key);
  walk->top += query == RK_ANY ? 1 : 2;
}

/// The link in a key's lowest byte can raise it by 255.
RK_INLINE bool rk_is_beyond(uint key, float distance) {
  return key > as_uint(distance) + 255u + RK_BOX_SLACK;
}

/// Moves on to the next box that may still hold a nearer hit.
RK_INLINE void rk_pop(RkWalk* walk, int query) {
  for (;;) {
    walk->top -= query == RK_ANY ? 1 : 2;
    const RkStackEntry entry = query == RK_ANY ? make_uint2(*walk->top, 0u) : *(RkStackEntry*)walk->top;
    if (query != RK_ANY && rk_is_beyond(entry.y, walk->hit.distance)) continue;
    if (RK_HAS_INSTANCES && entry.x == RK_REF_LEAVE_INSTANCE) {
      walk->ray = rk_ray_frame(walk->origin, walk->direction);
      continue;
    }
    walk->at = entry.x;
    return;
  }
}

RK_INLINE void rk_begin_stack(RkWalk* walk, RkStackEntry* stack, int query) {
  walk->top = (uint*)stack;
  rk_push(walk, RK_REF_DONE, 0u, query);
}

RK_INLINE void rk_begin_walk(const RkScene* scene, RkWalk* walk, RkRay ray) {
  walk->ray = rk_ray_frame(ray.origin, ray.direction);
  walk->origin = ray.origin;
  walk->direction = ray.direction;
  walk->hit.distance = fmin(fmax(ray.reach, 0.0f), RK_FAR);
  walk->hit.u = walk->hit.v = 0.0f;
  walk->hit.primitive = walk->hit.instance = walk->instance = RK_NONE;
  walk->salt = rk_hash(as_uint(ray.direction.x) + 3u * as_uint(ray.direction.y) + 5u * as_uint(ray.origin.x) +
                       7u * as_uint(ray.origin.y) + 11u * as_uint(ray.origin.z));
  walk->passes_panes = false;
  walk->colors = 7u;
  // A ray that is not finite could enter every box.
  walk->at = fabs(rk_sum3(ray.origin + ray.direction)) < RK_FAR ? scene->world.root : RK_REF_DONE;
}

RK_INLINE void rk_order(uint* low, uint* high) {
  const uint least = min(*low, *high);
  *high = max(*low, *high);
  *low = least;
}

// Each visit returns whether it has chosen where to go next; if not, the caller pops.

RK_INLINE bool rk_visit_node(RkWalk* walk, RkRecord node, int query) {
  const uint4 keys = rk_child_keys(&walk->ray, node, walk->hit.distance);
  const uint base = walk->at + rk_node_first_child(node);
  uint a = keys.x, b = keys.y, c = keys.z, d = keys.w;
  // Sorting the children by distance does not make shadow rays faster.
  if (query == RK_ANY) {
    uint next = d;
    if (c != RK_MISSED && next != RK_MISSED) rk_push(walk, base + (next & 0xffu), 0u, query);
    next = c != RK_MISSED ? c : next;
    if (b != RK_MISSED && next != RK_MISSED) rk_push(walk, base + (next & 0xffu), 0u, query);
    next = b != RK_MISSED ? b : next;
    if (a != RK_MISSED && next != RK_MISSED) rk_push(walk, base + (next & 0xffu), 0u, query);
    a = a != RK_MISSED ? a : next;
  } else {
    rk_order(&a, &b);
    rk_order(&c, &d);
    rk_order(&a, &c);
    rk_order(&b, &d);
    rk_order(&b, &c);
    if (d != RK_MISSED) rk_push(walk, base + (d & 0xffu), d, query);
    if (c != RK_MISSED) rk_push(walk, base + (c & 0xffu), c, query);
    if (b != RK_MISSED) rk_push(walk, base + (b & 0xffu), b, query);
  }
  walk->at = base + (a & 0xffu);
  return a != RK_MISSED;
}

RK_INLINE float3 rk_colors_left(const RkWalk* walk) {
  if (!RK_HAS_PANES) return rk_splat3(1.0f);
  return make_float3((float)(walk->colors & 1u), (float)(walk->colors >> 1 & 1u), (float)(walk->colors >> 2));
}

RK_INLINE float rk_crossing_cosine(const RkScene* scene, const RkWalk* walk, RkRecord corners) {
  float3 normal = cross(rk_xyz(corners.y - corners.x), rk_xyz(corners.z - corners.x));
  if (rk_is_instance(walk->instance))
 normal = rk_transform_transposed(rk_load_transform(scene->objects[walk->instance].to_object), normal);
  return fabs(dot(rk_unit_of_any_size(normal), walk->direction));
}

RK_INLINE uint rk_leaf_material(const RkScene* scene, const RkWalk* walk, RkRecord corners) {
  return rk_slot(scene, rk_leaf_slot(corners) & ~RK_SLOT_CUTOUT, walk->instance).material;
}

RK_INLINE bool rk_stops_ray(const RkScene* scene, RkWalk* walk, RkRecord corners, RkCrossing crossing,
                            int query) {
  const uint triangle = rk_leaf_primitive(corners);
  if (query == RK_FROM_CAMERA && crossing.from_behind &&
      (scene->materials[rk_leaf_material(scene, walk, corners)].flags & RK_MATERIAL_CULLED))
    return false;
  if (!RK_HAS_CUTOUTS || !(rk_leaf_slot(corners) & RK_SLOT_CUTOUT)) return true;
  const uint material = rk_leaf_material(scene, walk, corners);
  const float opacity = rk_opacity(scene, material, triangle, crossing.u, crossing.v);
  // Keyed by triangle, so that the copies made by spatial splits all answer alike.
  const uint placement = RK_HAS_INSTANCES ? walk->instance + 1u : 0u;
  const float u = rk_unit_float(rk_hash(walk->salt + triangle + placement * 0x9e3779b9u));
  if (u >= opacity) return false;
  if (!RK_HAS_PANES || !walk->passes_panes || !(scene->materials[material].flags & RK_MATERIAL_PANE))
    return true;
  const float3 clear = rk_pane_transmittance(scene, scene->materials + material, triangle, crossing.u,
                                             crossing.v, rk_crossing_cosine(scene, walk, corners)) *
                       opacity;
  walk->colors &= (u < clear.x ? 1u : 0u) | (u < clear.y ? 2u : 0u) | (u < clear.z ? 4u : 0u);
  return walk->colors == 0u;
}

RK_INLINE void rk_note_hit(RkWalk* walk, RkRecord corners, RkCrossing crossing, int query) {
  walk->hit.primitive = rk_leaf_primitive(corners);
  if (query == RK_ANY) {
    walk->at = RK_REF_DONE;
    return;
  }
  walk->hit.distance = crossing.distance;
  walk->hit.u = crossing.u;
  walk->hit.v = crossing.v;
  walk->hit.instance = walk->instance;
}

RK_INLINE bool rk_visit_triangle(const RkScene* scene, RkWalk* walk, RkRecord corners, int query) {
  RkCrossing crossing;
  if (rk_cross_triangle(&walk->ray, corners, walk->hit.distance, &crossing) &&
      rk_stops_ray(scene, walk, corners, crossing, query)) {
    rk_note_hit(walk, corners, crossing, query);
    if (query == RK_ANY) return true;
  }
  // The next record, with one triangle fewer to go.
  walk->at += RK_KIND_MASK;
  return (walk->at & RK_KIND_MASK) != 0u;
}

RK_INLINE void rk_enter_instance(const RkScene* scene, RkWalk* walk, RkRecord record) {
  // The direction keeps its new length, so that distances mean the same in both spaces.
  walk->ray =
      rk_ray_frame(rk_transform_point(record, walk->origin), rk_transform_vector(record, walk->direction));
  global const RkInstance* instance = (global const RkInstance*)rk_record_at(scene, walk->at >> RK_KIND_BITS);
  walk->instance = instance->object;
  walk->at = instance->root;
}

RK_INLINE bool rk_visit_leaf(const RkScene* scene, RkWalk* walk, RkRecord record, int query) {
  if (!RK_HAS_INSTANCES || (walk->at & RK_KIND_MASK) != RK_KIND_INSTANCE)
    return rk_visit_triangle(scene, walk, record, query);
  rk_enter_instance(scene, walk, record);
  rk_push(walk, RK_REF_LEAVE_INSTANCE, 0u, query);
  return true;
}

RK_INLINE bool rk_at_node(const RkWalk* walk) { return (walk->at & RK_KIND_MASK) == RK_KIND_NODE; }
