#pragma once

#include <bvh/box.h>
#include <shared/bvh.h>
#include <shared/bvh_build.h>

typedef struct {
  global const RkTriangle* triangles;
  global const RkVertex* vertices;
} RkBuildMesh;

typedef struct {
  float3 a, b, c;
} RkCorners;

typedef struct {
  RkBox left, right;
} RkSides;

RK_INLINE RkCorners rk_corners_of(RkBuildMesh mesh, uint primitive) {
  const RkTriangle triangle = mesh.triangles[primitive];
  const RkCorners corners = {rk_float3(mesh.vertices[triangle.a].position),
                             rk_float3(mesh.vertices[triangle.b].position),
                             rk_float3(mesh.vertices[triangle.c].position)};
  return corners;
}

RK_INLINE RkBox rk_box_of(global const RkBinaryNode* stored) {
  const RkBinaryNode node = *stored;
  return rk_box(rk_float3(node.low), rk_float3(node.high));
}

RK_INLINE RkBinaryNode rk_binary_node(RkBox box, uint children, uint primitive) {
  const RkBinaryNode node = {rk_pack3(box.low), children, rk_pack3(box.high), primitive};
  return node;
}

RK_INLINE void rk_cut_edge(float3 from, float3 to, int axis, float plane, RkBox* left, RkBox* right) {
  const float start = rk_along(from, axis), end = rk_along(to, axis);
  if (start <= plane) *left = rk_box_union(*left, rk_box(from, from));
  if (start >= plane) *right = rk_box_union(*right, rk_box(from, from));
  if (!((start < plane && end > plane) || (start > plane && end < plane))) return;
  const float3 crossing = from + (to - from) * ((plane - start) / (end - start));
  const float3 error = fmax(rk_abs3(from), rk_abs3(to)) * (1.0f / 1048576.0f);
  *left = rk_box_union(*left, rk_box(crossing - error, crossing + error));
  *right = rk_box_union(*right, rk_box(crossing - error, crossing + error));
}

/// The bounds of the triangle within `box` on each side of a plane. Rounding only ever makes them larger.
RK_INLINE RkSides rk_cut_triangle(const RkCorners* corners, const RkBox* box, int axis, float plane) {
  RkBox left = rk_no_box(), right = rk_no_box();
  rk_cut_edge(corners->a, corners->b, axis, plane, &left, &right);
  rk_cut_edge(corners->b, corners->c, axis, plane, &left, &right);
  rk_cut_edge(corners->c, corners->a, axis, plane, &left, &right);
  left.high = rk_with_component(left.high, axis, fmin(rk_along(left.high, axis), plane));
  right.low = rk_with_component(right.low, axis, fmax(rk_along(right.low, axis), plane));
  const RkSides sides = {rk_box_overlap(left, *box), rk_box_overlap(right, *box)};
  return sides;
}
