#pragma once

#include <math/packing.h>
#include <shading/texture.h>

// From a point of a triangle to the values of its maps.

/// What a triangle's vertices say of a point's colour.
typedef struct {
  float4 uvs;
  float4 color;
  // These are set only with RK_HAS_PROJECTIONS.
  float3 point, normal;  ///< In its mesh's own space, and its rest pose.
  float3 scale;          ///< From there to the world.
  RkTriangle triangle;
} RkVertexAttributes;

RK_INLINE float2 rk_blend_uv(float2 a, float2 b, float2 c, float u, float v) {
  return a + (b - a) * u + (c - a) * v;
}

RK_INLINE float4 rk_vertex_color(RkVertexExtra extra) {
  return rk_unpack_16_bit(extra.red_green, extra.blue_alpha);
}

RK_INLINE float3 rk_blend_directions(uint a, uint b, uint c, float u, float v) {
  return rk_unpack_direction(a) * (1.0f - u - v) + rk_unpack_direction(b) * u + rk_unpack_direction(c) * v;
}

RK_INLINE RkRestVertex rk_rest_vertex(const RkScene* scene, uint index) {
  const RkVertex vertex = scene->vertices[index];
  RkRestVertex rest = {vertex.position, vertex.normal};
  if (vertex.rest > 0u) rest = scene->rest_vertices[vertex.rest - 1u];
  return rest;
}

/// Turns a direction of the rest pose as the triangle has turned since.
RK_INLINE float3 rk_posed_direction(const RkScene* scene, const RkVertexAttributes* attributes,
                                    float3 direction) {
  const RkTriangle triangle = attributes->triangle;
  if (scene->vertices[triangle.a].rest == 0u) return direction;
  const RkRestVertex a = rk_rest_vertex(scene, triangle.a), b = rk_rest_vertex(scene, triangle.b),
                     c = rk_rest_vertex(scene, triangle.c);
  const float3 rest_edge = rk_normalize_scaled(rk_float3(b.position) - rk_float3(a.position)),
               rest_normal =
                   rk_normalize_scaled(cross(rest_edge, rk_float3(c.position) - rk_float3(a.position)));
  const float3 corner = rk_float3(scene->vertices[triangle.a].position),
               edge = rk_normalize_scaled(rk_float3(scene->vertices[triangle.b].position) - corner),
               normal =
                   rk_normalize_scaled(cross(edge, rk_float3(scene->vertices[triangle.c].position) - corner));
  const float3 turned = edge * dot(direction, rest_edge) + normal * dot(direction, rest_normal) +
                        cross(normal, edge) * dot(direction, cross(rest_normal, rest_edge));
  // A triangle may have no area at rest.
  return dot(turned, turned) > 0.0f ? turned : direction;
}

RK_INLINE void rk_locate_in_mesh(const RkScene* scene, RkTriangle triangle, uint object, float u, float v,
                                 RkVertexAttributes* attributes) {
  const RkRestVertex a = rk_rest_vertex(scene, triangle.a), b = rk_rest_vertex(scene, triangle.b),
                     c = rk_rest_vertex(scene, triangle.c);
  attributes->triangle = triangle;
  const float3 corner = rk_float3(a.position), first = rk_float3(b.position) - corner,
               second = rk_float3(c.position) - corner;
  const bool is_smooth =
      a.normal != RK_NO_DIRECTION && b.normal != RK_NO_DIRECTION && c.normal != RK_NO_DIRECTION;
  attributes->point = corner + first * u + second * v;
  attributes->normal = is_smooth ? rk_blend_directions(a.normal, b.normal, c.normal, u, v)
                                 : rk_normalize_scaled(cross(first, second));

  const RkTransform to_world = rk_load_transform(scene->objects[object].to_world);
  const float3 squares = rk_xyz(to_world.x * to_world.x + to_world.y * to_world.y + to_world.z * to_world.z);
  attributes->scale = make_float3(sqrt(squares.x), sqrt(squares.y), sqrt(squares.z));
  if (scene->objects[object].is_instance) return;
  const RkTransform to_object = rk_load_transform(scene->objects[object].to_object);
  attributes->point = rk_transform_point(to_object, attributes->point);
  attributes->normal = rk_transform_transposed(to_world, attributes->normal);
}

RK_INLINE RkVertexAttributes rk_interpolate_attributes(const RkScene* scene, RkTriangle triangle, uint object,
                                                       float u, float v) {
  const RkVertex a = scene->vertices[triangle.a], b = scene->vertices[triangle.b],
                 c = scene->vertices[triangle.c];
  const float2 uv = rk_blend_uv(make_float2(a.u, a.v), make_float2(b.u, b.v), make_float2(c.u, c.v), u, v);
  RkVertexAttributes attributes;
  attributes.uvs = make_float4(uv.x, uv.y, uv.x, uv.y);
  attributes.color = make_float4(1.0f, 1.0f, 1.0f, 1.0f);
  if (scene->world.has_vertex_extras) {
    global const RkVertexExtra* extras = scene->vertex_extras;
    const RkVertexExtra d = extras[triangle.a], e = extras[triangle.b], f = extras[triangle.c];
    const float2 second =
        rk_blend_uv(make_float2(d.u, d.v), make_float2(e.u, e.v), make_float2(f.u, f.v), u, v);
    const float4 first_color = rk_vertex_color(d);
    attributes.uvs = make_float4(uv.x, uv.y, second.x, second.y);
    attributes.color =
        first_color + (rk_vertex_color(e) - first_color) * u + (rk_vertex_color(f) - first_color) * v;
  }
  if (RK_HAS_PROJECTIONS) rk_locate_in_mesh(scene, triangle, object, u, v, &attributes);
  return attributes;
}

/// One of a box's three projections, at a point.
typedef struct {
  float3 right, up;  ///< Of its picture, along the object's axes.
  float weight;
} RkBoxSide;

/// Sides blend where the surface faces them nearly alike.
RK_INLINE RkBoxSide rk_box_side(const RkVertexAttributes* attributes, int axis) {
  const float3 normal = attributes->normal / attributes->scale,
               facing = rk_abs3(normal) * (1.0f / rk_max3(rk_abs3(normal)));
  float3 weights = fmax(facing - rk_splat3(0.75f), rk_splat3(0.0f));
  weights *= weights;
  const float3 along = make_float3((float)(axis == 0), (float)(axis == 1), (float)(axis == 2));
  const float3 outwards = dot(normal, along) < 0.0f ? -along : along;
  RkBoxSide side;
  side.right = axis == 1 ? make_float3(1.0f, 0.0f, 0.0f) : make_float3(outwards.z, 0.0f, -outwards.x);
  side.up = cross(outwards, side.right);
  side.weight = dot(weights, along) / rk_sum3(weights);
  return side;
}

/// What a normal map's texel adds to the normal, along the axes that its picture has before it is turned.
RK_INLINE float2 rk_texel_tilt(RkMap map, float4 texel) {
  const float x = 2.0f * texel.x - 1.0f, y = 2.0f * texel.y - 1.0f;
  return make_float2(map.normal_cosine * x - map.normal_sine * y,
                     map.normal_sine * x + map.normal_cosine * y);
}

/// The map's value by any projection. For a box's normal map, `tilt` is along the object's axes.
RK_INLINE float4 rk_project_map(const RkScene* scene, RkMap map, const RkVertexAttributes* attributes,
                                float3* tilt) {
  if (!RK_HAS_PROJECTIONS) return rk_read_map(scene, map, attributes->uvs);
  const bool is_box = (map.flags & RK_MAP_BOX) != 0u;
  const float3 point = attributes->point * attributes->scale;
  float4 sum = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
  *tilt = rk_splat3(0.0f);
  RK_NO_UNROLL
  for (int axis = 0; axis < (is_box ? 3 : 1); ++axis) {
    const RkBoxSide side = rk_box_side(attributes, axis);
    const float weight = is_box ? side.weight : 1.0f;
    if (!(weight > 0.0f)) continue;
    const float4 texel = rk_read_map(
        scene, map,
        is_box ? make_float4(dot(point, side.right), -dot(point, side.up), 0.0f, 0.0f) : attributes->uvs);
    const float2 own = rk_texel_tilt(map, texel);
    sum += texel * weight;
    *tilt += (side.right * own.x + side.up * own.y) * weight;
  }
  return sum;
}

RK_INLINE float4 rk_map_value(const RkScene* scene, RkMap map, const RkVertexAttributes* attributes) {
  float3 unused;
  return rk_project_map(scene, map, attributes, &unused);
}

/// The probability that the surface stops a ray at this point.
RK_INLINE float rk_opacity(const RkScene* scene, uint material_index, uint object, uint triangle, float u,
                           float v) {
  global const RkMaterial* material = scene->materials + material_index;
  if (!(material->flags & (RK_MATERIAL_MASK | RK_MATERIAL_BLEND))) return 1.0f;
  const RkVertexAttributes attributes =
      rk_interpolate_attributes(scene, rk_load_triangle(scene, triangle), object, u, v);
  float alpha = material->alpha * attributes.color.w;
  if (material->alpha_map != RK_NONE)
    alpha *= rk_map_value(scene, rk_load_map(scene, material->alpha_map), &attributes).w;
  if (material->flags & RK_MATERIAL_BLEND) return alpha;
  return alpha >= material->alpha_cutoff ? 1.0f : 0.0f;
}
