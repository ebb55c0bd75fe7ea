#pragma once

#include <bsdf/thin_dielectric.h>
#include <geometry/coplanar.h>
#include <math/random.h>

// The steps of one ray through the BVH. trace.h, vector_traversal.h, bundle.h and integrator/trace_queue.h
// schedule them.

#define RK_CLOSEST 0
#define RK_FROM_CAMERA 1  // The closest hit, but for the backs of single-sided materials.
#define RK_ANY 2
#define RK_QUEUED 3  // The closest hit, among rays that have little in common.

/// A reference and the key of its box, or the reference alone. Stacks are private, since one in shared memory
/// is no faster.
typedef uint2 RkStackEntry;

typedef struct {
  RkRayFrame ray;
  RkHit hit;      ///< Its distance is RK_TIE_ULPS too far, so that other faces in its plane are tested.
  uint face;      ///< That of the hit. See coplanar.h.
  uint at;        ///< A reference.
  uint* top;      ///< Of the stack.
  uint instance;  ///< As RkHit::instance, for the space that the ray is in.
  float3 origin, direction;  ///< In the world.
  bool passes_thin_dielectrics;
  uint colors;  ///< A bit for each of red, green and blue that thin dielectrics have let through.
} RkTraversal;

/// Keys let a ray skip boxes beyond its hit. For a queue's rays that saves less than the stores cost, which
/// all reach a GPU's second-level cache.
RK_INLINE bool rk_stacks_keys(int query) { return query != RK_ANY && query != RK_QUEUED; }

RK_INLINE void rk_push(RkTraversal* traversal, uint ref, uint key, int query) {
  if (rk_stacks_keys(query))
    *(RkStackEntry*)traversal->top = make_uint2(ref, key);
  else
    *traversal->top = ref;
  traversal->top += rk_stacks_keys(query) ? 2 : 1;
}

/// The link in a key's lowest byte can raise it by 255.
RK_INLINE bool rk_is_beyond(uint key, float distance) {
  return key > as_uint(distance) + 255u + RK_BOX_SLACK;
}

/// Moves on to the next box that may still hold a nearer hit.
RK_INLINE void rk_pop(RkTraversal* traversal, int query) {
  for (;;) {
    traversal->top -= rk_stacks_keys(query) ? 2 : 1;
    const RkStackEntry entry =
        rk_stacks_keys(query) ? *(RkStackEntry*)traversal->top : make_uint2(*traversal->top, 0u);
    if (rk_stacks_keys(query) && rk_is_beyond(entry.y, traversal->hit.distance)) continue;
    if (RK_HAS_INSTANCES && entry.x == RK_REF_LEAVE_INSTANCE) {
      traversal->ray = rk_ray_frame(traversal->origin, traversal->direction);
      continue;
    }
    traversal->at = entry.x;
    return;
  }
}

RK_INLINE void rk_begin_stack(RkTraversal* traversal, uint* stack, int query) {
  traversal->top = stack;
  rk_push(traversal, RK_REF_DONE, 0u, query);
}

RK_INLINE void rk_begin_traversal(const RkScene* scene, RkTraversal* traversal, RkRay ray) {
  traversal->ray = rk_ray_frame(ray.origin, ray.direction);
  traversal->origin = ray.origin;
  traversal->direction = ray.direction;
  traversal->hit.distance = fmin(fmax(ray.reach, 0.0f), RK_FAR);
  traversal->hit.u = traversal->hit.v = 0.0f;
  traversal->hit.primitive = traversal->hit.instance = traversal->instance = RK_NONE;
  traversal->hit.in_contact = false;
  traversal->face = 0u;
  traversal->passes_thin_dielectrics = false;
  traversal->colors = 7u;
  // A ray that is not finite could enter every box.
  traversal->at = fabs(rk_sum3(ray.origin + ray.direction)) < RK_FAR ? scene->world.root : RK_REF_DONE;
}

/// The closest hit of a finished traversal.
RK_INLINE RkHit rk_found_hit(const RkTraversal* traversal) {
  RkHit hit = traversal->hit;
  if (rk_is_hit(hit)) hit.distance = as_float(as_int(hit.distance) - RK_TIE_ULPS);
  hit.in_contact = (traversal->face & RK_FACE_CONTACT) != 0u;
  return hit;
}

RK_INLINE void rk_order(uint* low, uint* high) {
  const uint least = min(*low, *high);
  *high = max(*low, *high);
  *low = least;
}

// Each visit returns whether it has chosen where to go next; if not, the caller pops.

RK_INLINE bool rk_visit_node(RkTraversal* traversal, RkRecord node, int query) {
  const uint4 keys = rk_child_keys(&traversal->ray, node, traversal->hit.distance);
  const uint base = traversal->at + rk_node_first_child(node);
  uint a = keys.x, b = keys.y, c = keys.z, d = keys.w;
  // Sorting the children by distance does not make shadow rays faster.
  if (query == RK_ANY) {
    uint next = d;
    if (c != RK_MISSED && next != RK_MISSED) rk_push(traversal, base + (next & 0xffu), 0u, query);
    next = c != RK_MISSED ? c : next;
    if (b != RK_MISSED && next != RK_MISSED) rk_push(traversal, base + (next & 0xffu), 0u, query);
    next = b != RK_MISSED ? b : next;
    if (a != RK_MISSED && next != RK_MISSED) rk_push(traversal, base + (next & 0xffu), 0u, query);
    a = a != RK_MISSED ? a : next;
  } else {
    rk_order(&a, &b);
    rk_order(&c, &d);
    rk_order(&a, &c);
    // A warp of camera rays often agrees that there is nothing to push.
    if (query == RK_FROM_CAMERA && min(min(b, c), d) == RK_MISSED) {
      traversal->at = base + (a & 0xffu);
      return a != RK_MISSED;
    }
    rk_order(&b, &d);
    rk_order(&b, &c);
    if (d != RK_MISSED) rk_push(traversal, base + (d & 0xffu), d, query);
    if (c != RK_MISSED) rk_push(traversal, base + (c & 0xffu), c, query);
    if (b != RK_MISSED) rk_push(traversal, base + (b & 0xffu), b, query);
  }
  traversal->at = base + (a & 0xffu);
  return a != RK_MISSED;
}

RK_INLINE float3 rk_passed_channels(const RkTraversal* traversal) {
  if (!RK_HAS_THIN_DIELECTRICS) return rk_splat3(1.0f);
  return make_float3((float)(traversal->colors & 1u), (float)(traversal->colors >> 1 & 1u),
                     (float)(traversal->colors >> 2));
}

/// Decides which half-transparent surfaces stop the ray. It takes what is in registers anyway.
RK_INLINE uint rk_ray_salt(const RkTraversal* traversal) {
  const float3 origin = RK_HAS_INSTANCES ? traversal->origin : traversal->ray.origin;
  const float3 heading = RK_HAS_INSTANCES ? traversal->direction : traversal->ray.inverse;
  return rk_hash(as_uint(heading.x) + 3u * as_uint(heading.y) + 5u * as_uint(origin.x) +
                 7u * as_uint(origin.y) + 11u * as_uint(origin.z));
}

/// For a triangle that is marked with RK_SLOT_CUTOUT.
RK_INLINE bool rk_stops_ray(const RkScene* scene, RkTraversal* traversal, RkRecord corners,
                            RkIntersection isect, int query) {
  const uint triangle = rk_leaf_primitive(corners);
  global const RkSlot* slot = rk_slot_of_leaf(scene, corners, traversal->instance);
  const bool may_pass = RK_HAS_THIN_DIELECTRICS && query == RK_ANY;
  if (may_pass && slot->kind == RK_SLOT_OUTLINE) return false;
  const float opacity = rk_opacity(scene, slot->material, slot->object, triangle, isect.u, isect.v);
  // Keyed by triangle, so that the copies made by spatial splits all answer alike.
  const uint placement = RK_HAS_INSTANCES ? traversal->instance + 1u : 0u;
  const float u = rk_unit_float(rk_hash(rk_ray_salt(traversal) + triangle + placement * 0x9e3779b9u));
  if (u >= opacity) return false;
  if (!may_pass || !traversal->passes_thin_dielectrics) return true;
  const bool is_pane = slot->kind == RK_SLOT_PANE;
  if (!is_pane && !(scene->materials[slot->material].flags & RK_MATERIAL_THIN_DIELECTRIC)) return true;
  if (is_pane && isect.from_behind && !RK_HAS_PROJECTIONS) return false;
  const float cosine = fabs(dot(rk_leaf_normal(scene, corners, traversal->instance), traversal->direction));
  const float3 clear =
      rk_thin_dielectric_transmittance(scene, slot, triangle, isect.u, isect.v, cosine, isect.from_behind) *
      opacity;
  traversal->colors &= (u < clear.x ? 1u : 0u) | (u < clear.y ? 2u : 0u) | (u < clear.z ? 4u : 0u);
  return traversal->colors == 0u;
}

/// Spatial splits leave a triangle in several leaves.
RK_INLINE bool rk_is_hit_triangle(const RkTraversal* traversal, RkRecord corners) {
  return rk_leaf_primitive(corners) == traversal->hit.primitive &&
         (!RK_HAS_INSTANCES || traversal->instance == traversal->hit.instance);
}

/// For a triangle at about the distance of the hit so far. Marks both faces if they are in contact.
RK_INLINE bool rk_wins_tie(const RkScene* scene, RkTraversal* traversal, RkRecord corners, float distance,
                           uint* face) {
  const RkHit hit = traversal->hit;
  const uint triangle = rk_leaf_primitive(corners), instance = traversal->instance;
  if (rk_is_hit_triangle(traversal, corners)) return false;
  const float3 normal = rk_leaf_normal(scene, corners, instance);
  const uint layer = rk_coplanar_layer(scene, corners, instance, *face);
  const RkRecord other = rk_load_record(scene, traversal->face & ~(RK_FACE_BACK | RK_FACE_CONTACT));
  // Where two walls meet, the further one would let light into the corner.
  if (!(fabs(dot(normal, rk_leaf_normal(scene, other, hit.instance))) > 0.9999f))
    return as_int(distance) + RK_TIE_ULPS < as_int(hit.distance);
  if ((*face ^ traversal->face) & RK_FACE_BACK) traversal->face |= RK_FACE_CONTACT;
  *face |= traversal->face & RK_FACE_CONTACT;
  const uint other_layer = rk_coplanar_layer(scene, other, hit.instance, traversal->face);
  if (layer != other_layer) return layer > other_layer;
  return triangle != hit.primitive ? triangle > hit.primitive : instance > hit.instance;
}

RK_INLINE bool rk_ties_with_hit(const RkTraversal* traversal, float distance) {
  return as_int(distance) + 2 * RK_TIE_ULPS > as_int(traversal->hit.distance) && rk_is_hit(traversal->hit);
}

/// `traversal->at` is the triangle's reference.
RK_INLINE bool rk_accepts_hit(const RkScene* scene, RkTraversal* traversal, RkRecord corners,
                              RkIntersection isect, int query) {
  if (query == RK_FROM_CAMERA && isect.from_behind &&
      (scene->materials[rk_slot_of_leaf(scene, corners, traversal->instance)->material].flags &
       RK_MATERIAL_CULLED))
    return false;
  if (RK_HAS_CUTOUTS && (rk_leaf_slot(corners) & RK_SLOT_CUTOUT) &&
      !rk_stops_ray(scene, traversal, corners, isect, query))
    return false;
  if (query == RK_ANY) return true;
  uint face = traversal->at >> RK_KIND_BITS | (isect.from_behind ? RK_FACE_BACK : 0u);
  if (rk_ties_with_hit(traversal, isect.distance) &&
      !rk_wins_tie(scene, traversal, corners, isect.distance, &face))
    return false;
  traversal->face = face;
  return true;
}

RK_INLINE void rk_record_hit(RkTraversal* traversal, RkRecord corners, RkIntersection isect, int query) {
  traversal->hit.primitive = rk_leaf_primitive(corners);
  if (query == RK_ANY) {
    traversal->at = RK_REF_DONE;
    return;
  }
  traversal->hit.distance = as_float(as_int(isect.distance) + RK_TIE_ULPS);
  traversal->hit.u = isect.u;
  traversal->hit.v = isect.v;
  traversal->hit.instance = traversal->instance;
}

/// Goes to the next record, with one triangle fewer to go. Returns whether the leaf has any left.
RK_INLINE bool rk_pass_triangle(RkTraversal* traversal) {
  traversal->at += RK_KIND_MASK;
  return (traversal->at & RK_KIND_MASK) != 0u;
}

RK_INLINE bool rk_visit_triangle(const RkScene* scene, RkTraversal* traversal, RkRecord corners, int query) {
  RkIntersection isect;
  if (rk_intersect_triangle(&traversal->ray, corners, traversal->hit.distance, &isect) &&
      rk_accepts_hit(scene, traversal, corners, isect, query)) {
    rk_record_hit(traversal, corners, isect, query);
    if (query == RK_ANY) return true;
  }
  return rk_pass_triangle(traversal);
}

RK_INLINE void rk_enter_instance(const RkScene* scene, RkTraversal* traversal, RkRecord record) {
  // The direction keeps its new length, so that distances mean the same in both spaces.
  traversal->ray = rk_ray_frame(rk_transform_point(record, traversal->origin),
                                rk_transform_vector(record, traversal->direction));
  global const RkInstance* instance =
      (global const RkInstance*)rk_record_at(scene, traversal->at >> RK_KIND_BITS);
  traversal->instance = instance->object;
  traversal->at = instance->root;
}

RK_INLINE bool rk_visit_instance(const RkScene* scene, RkTraversal* traversal, RkRecord record, int query) {
  rk_enter_instance(scene, traversal, record);
  rk_push(traversal, RK_REF_LEAVE_INSTANCE, 0u, query);
  return true;
}

RK_INLINE bool rk_at_instance(const RkTraversal* traversal) {
  return RK_HAS_INSTANCES && (traversal->at & RK_KIND_MASK) == RK_KIND_INSTANCE;
}

RK_INLINE bool rk_visit_leaf(const RkScene* scene, RkTraversal* traversal, RkRecord record, int query) {
  return rk_at_instance(traversal) ? rk_visit_instance(scene, traversal, record, query)
                                   : rk_visit_triangle(scene, traversal, record, query);
}

RK_INLINE bool rk_at_node(const RkTraversal* traversal) {
  return (traversal->at & RK_KIND_MASK) == RK_KIND_NODE;
}
