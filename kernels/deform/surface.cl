// From the last level of subdivision to vertices. src/scene/subdivision/surface.h describes the arrays.
#include <deform/vertex.h>

/// Weighted by area, which at a regular point is the normal of the central differences.
RK_INLINE float3 rk_fan_normal(global const float* points, float3 centre, global const uint2* wedges,
                               uint count) {
  float3 normal = rk_splat3(0.0f);
  for (uint i = 0; i < count; ++i)
    normal += cross(rk_load_point(points, wedges[i].x) - centre, rk_load_point(points, wedges[i].y) - centre);
  return normal;
}

/// A point goes by all its faces, creases or not, so that no crack opens.
kernel void displace_points(uint count, global const float* values, uint first_point,
                            global const uint* wedge_starts, global const uint2* wedges,
                            global const float* heights, global float* displaced) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  global const float* points = values + 3 * (size_t)first_point;
  float3 point = rk_load_point(points, i);
  const float3 normal =
      rk_fan_normal(points, point, wedges + wedge_starts[i], wedge_starts[i + 1] - wedge_starts[i]);
  const float size = rk_max3(fabs(normal));
  if (size > 1e-36f) point += rk_normalize(normal / size) * heights[i];
  rk_store_point(displaced, i, point);
}

/// `parts` are Surface::Vertex.
kernel void shape_vertices(uint count, global const float* values, uint first_point,
                           global const uint4* parts, global const uint2* wedges, global float4* positions,
                           uint first_position, global RkVertex* vertices, uint first_vertex) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  global const float* points = values + 3 * (size_t)first_point;
  const uint4 part = parts[i];
  const float3 point = rk_load_point(points, part.x);
  rk_move_vertex(vertices + first_vertex + i, positions + first_position + i, point,
                 rk_pack_direction(rk_fan_normal(points, point, wedges + part.y, part.z)));
}

kernel void find_tangents(uint count, global const uint2* neighbours, global const float4* positions,
                          uint first_position, global RkVertex* vertices, uint first_vertex) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  positions += first_position;
  vertices += first_vertex;
  const uint a = neighbours[i].x, b = neighbours[i].y;
  const float3 to_a = rk_xyz(positions[a] - positions[i]), to_b = rk_xyz(positions[b] - positions[i]);
  const float au = vertices[a].u - vertices[i].u, av = vertices[a].v - vertices[i].v;
  const float bu = vertices[b].u - vertices[i].u, bv = vertices[b].v - vertices[i].v;
  // V runs down an image, so a face that is not mirrored goes round the other way there.
  const bool mirrored = au * bv - bu * av > 0.0f;
  const float3 right = to_a * bv - to_b * av;
  vertices[i].tangent = rk_pack_tangent(mirrored ? right : -right, mirrored);
}

/// `kind` is a FaceVaryingKind. `extras` is read only with `has_extras`.
kernel void paint_vertices(uint count, int kind, global const float* values, uint first_value,
                           global const uint* picks, global RkVertex* vertices, global RkVertexExtra* extras,
                           int has_extras, uint first_vertex) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  global const float* value = values + (size_t)(first_value + picks[i]) * (kind == 2 ? 4 : 2);
  global RkVertexExtra* extra = extras + first_vertex + i;
  if (kind == 0) {
    vertices[first_vertex + i].u = value[0];
    vertices[first_vertex + i].v = value[1];
  }
  // The first set stands in for the second, which overwrites it.
  if (kind < 2 && has_extras) {
    extra->u = value[0];
    extra->v = value[1];
  }
  if (kind == 2) {
    extra->red_green = rk_pack_halves(rk_saturate(value[0]), rk_saturate(value[1]), 65535.0f);
    extra->blue_alpha = rk_pack_halves(rk_saturate(value[2]), rk_saturate(value[3]), 65535.0f);
  }
}
