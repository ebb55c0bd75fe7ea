#pragma once

#include <geometry/scene.h>
#include <shared/bvh.h>

/// A node, a triangle or an instance's transform, as the three vectors that traversal loads.
typedef RkTransform RkRecord;

RK_INLINE global const float4* rk_record_at(const RkScene* scene, uint index) {
  return (global const float4*)((global const RkNode*)scene->records + index);
}

RK_INLINE RkRecord rk_load_record(const RkScene* scene, uint index) {
  return rk_load_transform(rk_record_at(scene, index));
}

// The fourth words of those vectors. See RkNode and RkLeafTriangle.
RK_INLINE uint rk_node_steps(RkRecord node) { return as_uint(node.x.w); }
RK_INLINE uint rk_node_first_child(RkRecord node) { return as_uint(node.y.w); }
RK_INLINE uint rk_node_children(RkRecord node) { return as_uint(node.z.w); }
RK_INLINE uint rk_leaf_primitive(RkRecord triangle) { return as_uint(triangle.x.w); }
RK_INLINE uint rk_leaf_slot(RkRecord triangle) { return as_uint(triangle.y.w); }

/// A ray, prepared for boxes and triangles in one coordinate space.
typedef struct {
  float3 origin;
  float3 inverse;
  float3 shear;  ///< Maps the direction to +z, once `axis` and z have changed places.
  int axis;      ///< The direction's longest.
} RkRayFrame;

RK_INLINE float rk_finite_inverse(float x) { return 1.0f / (fabs(x) > 1e-18f ? x : 1e-18f); }

RK_INLINE float3 rk_swap_with_z(float3 v, int axis) {
  return make_float3(axis == 0 ? v.z : v.x, axis == 1 ? v.z : v.y, axis == 0 ? v.x : axis == 1 ? v.y : v.z);
}

RK_INLINE RkRayFrame rk_ray_frame(float3 origin, float3 direction) {
  RkRayFrame ray;
  ray.origin = origin;
  ray.inverse = make_float3(rk_finite_inverse(direction.x), rk_finite_inverse(direction.y),
                            rk_finite_inverse(direction.z));
  const float x = fabs(direction.x), y = fabs(direction.y), z = fabs(direction.z);
  ray.axis = x > y && x > z ? 0 : y > z ? 1 : 2;
  const float3 swapped = rk_swap_with_z(direction, ray.axis);
  const float scale = rk_swap_with_z(ray.inverse, ray.axis).z;
  ray.shear = make_float3(-swapped.x * scale, -swapped.y * scale, scale);
  return ray;
}

RK_INLINE float3 rk_sheared(const RkRayFrame* ray, float4 corner) {
  const float3 p = rk_swap_with_z(rk_xyz(corner) - ray->origin, ray->axis);
  return make_float3(fma(ray->shear.x, p.z, p.x), fma(ray->shear.y, p.z, p.y), p.z);
}

typedef struct {
  float distance, u, v;
  bool from_behind;
} RkIntersection;

/// From the edge functions opposite each corner, and the corners' heights along the ray's axis.
RK_INLINE bool rk_finish_intersection(const RkRayFrame* ray, float3 weights, float3 heights, float reach,
                                      RkIntersection* isect) {
  const float scale = rk_reciprocal(weights.x + weights.y + weights.z);
  isect->u = weights.y * scale;
  isect->v = weights.z * scale;
  // With no area the weights are NaN, which fails the comparisons below.
  isect->distance = rk_fused_dot(make_float3(weights.x * scale, isect->u, isect->v), heights) * ray->shear.z;
  isect->from_behind = (scale * ray->shear.z > 0.0f) == (ray->axis == 2);
  return (isect->distance > 0.0f) & (isect->distance < reach);
}

/// The watertight test of Woop, Benthin and Wald (2013). The edge functions have exact signs, so they
/// need no fallback to double precision, and slivers give true distances.
RK_INLINE bool rk_intersect_triangle(const RkRayFrame* ray, RkRecord corners, float reach,
                                     RkIntersection* isect) {
  const float3 a = rk_sheared(ray, corners.x), b = rk_sheared(ray, corners.y), c = rk_sheared(ray, corners.z);
  const float wa = rk_product_difference(b.x, c.y, b.y, c.x);
  const float wb = rk_product_difference(c.x, a.y, c.y, a.x);
  const float wc = rk_product_difference(a.x, b.y, a.y, b.x);
  const bool outside = ((wa < 0.0f) | (wb < 0.0f) | (wc < 0.0f)) & ((wa > 0.0f) | (wb > 0.0f) | (wc > 0.0f));
#if !RK_GPU
  if (outside) return false;
#endif
  return !outside &
         rk_finish_intersection(ray, make_float3(wa, wb, wc), make_float3(a.z, b.z, c.z), reach, isect);
}

#define RK_MISSED 0xffffffffu
/// Units in the last place by which a box's exit may precede its entry.
#define RK_BOX_SLACK 12

// A child's key is its entry distance, with its link in the lowest byte, or RK_MISSED. Distances are
// compared as integers: that is right unless both are negative, and then either answer is a miss.

#if RK_GPU

typedef struct {
  uint entries, exits;
  float step, start;
} RkSlab;

/// The distance to the plane in byte `child`. A dot product drops the byte into the mantissa of 65536, on
/// a unit that is otherwise idle, and four times as fast as converting it.
RK_INLINE int rk_plane(RkSlab slab, uint bytes, int child) {
  return as_int(fma(as_float(rk_dot_bytes(bytes, 128u << (8 * child), 0x47800000u)), slab.step, slab.start));
}

RK_INLINE RkSlab rk_slab(float low, float high, float offset, uint steps, float inverse, int axis) {
  RkSlab slab;
  slab.entries = as_uint(inverse < 0.0f ? high : low);
  slab.exits = as_uint(inverse < 0.0f ? low : high);
  slab.step = fabs(as_float(steps << (axis * RK_STEP_SHIFT))) * inverse;
  slab.start = fma(slab.step, -65536.0f, offset * inverse);
  return slab;
}

RK_INLINE uint rk_child_key(RkSlab x, RkSlab y, RkSlab z, float reach, uint links, int child) {
  const int enter =
      max(max(rk_plane(x, x.entries, child), rk_plane(y, y.entries, child)), rk_plane(z, z.entries, child));
  const int leave =
      min(min(rk_plane(x, x.exits, child), rk_plane(y, y.exits, child)), rk_plane(z, z.exits, child));
  const bool met = max(enter, 0) <= min((int)((uint)leave + RK_BOX_SLACK), as_int(reach));
  return met ? rk_permute_bytes((uint)max(enter, 0), links, 0x3214u + (uint)child) : RK_MISSED;
}

RK_INLINE uint4 rk_child_keys(const RkRayFrame* ray, RkRecord node, float reach) {
  const uint steps = rk_node_steps(node), links = rk_node_children(node);
  const RkSlab x = rk_slab(node.y.x, node.z.x, node.x.x - ray->origin.x, steps, ray->inverse.x, 0);
  const RkSlab y = rk_slab(node.y.y, node.z.y, node.x.y - ray->origin.y, steps, ray->inverse.y, 1);
  const RkSlab z = rk_slab(node.y.z, node.z.z, node.x.z - ray->origin.z, steps, ray->inverse.z, 2);
  return make_uint4(rk_child_key(x, y, z, reach, links, 0), rk_child_key(x, y, z, reach, links, 1),
                    rk_child_key(x, y, z, reach, links, 2), rk_child_key(x, y, z, reach, links, 3));
}

#else

// A CPU tests the four children in the lanes of one vector.

RK_INLINE int4 rk_plane_distances(float bytes, float step, float start) {
  const uchar4 planes = as_uchar4(bytes);
  return as_int4((float4)(planes.x, planes.y, planes.z, planes.w) * step + start);
}

RK_INLINE uint4 rk_child_keys(const RkRayFrame* ray, RkRecord node, float reach) {
  const uint3 steps = (uint3)(rk_node_steps(node)) << (uint3)(0, RK_STEP_SHIFT, 2 * RK_STEP_SHIFT);
  const float3 step = as_float3(steps & 0x7fffffffu) * ray->inverse;
  const float3 start = (node.x.xyz - ray->origin) * ray->inverse;
  const float3 entries = ray->inverse < 0.0f ? node.z.xyz : node.y.xyz;
  const float3 exits = ray->inverse < 0.0f ? node.y.xyz : node.z.xyz;
  const int4 enter =
      max(max(rk_plane_distances(entries.x, step.x, start.x), rk_plane_distances(entries.y, step.y, start.y)),
          max(rk_plane_distances(entries.z, step.z, start.z), (int4)(0)));
  const int4 leave =
      min(min(rk_plane_distances(exits.x, step.x, start.x), rk_plane_distances(exits.y, step.y, start.y)),
          min(rk_plane_distances(exits.z, step.z, start.z), (int4)(as_int(reach))));
  const uchar4 links = as_uchar4(rk_node_children(node));
  return as_uint4((enter & ~0xff) | (int4)(links.x, links.y, links.z, links.w) |
                  (enter > leave + RK_BOX_SLACK));
}

#endif
