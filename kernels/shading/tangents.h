#pragma once

#include <shading/attributes.h>

// For normal maps and anisotropy that a scene file adds to a mesh, which may have no tangents.

/// From a direction along the object's axes, at rest, to one in the world.
RK_INLINE float3 rk_along_object(const RkScene* scene, uint object, const RkVertexAttributes* attributes,
                                 float3 direction) {
  return rk_transform_vector(rk_load_transform(scene->objects[object].to_world),
                             rk_posed_direction(scene, attributes, direction / attributes->scale));
}

/// Along the triangle's texture coordinates or, if it has none, around the axis in its material's `flags`.
RK_INLINE RkFrame rk_derived_frame(const RkScene* scene, RkTriangle triangle, uint object,
                                   const RkVertexAttributes* attributes, float3 normal, uint flags) {
  const RkVertex a = scene->vertices[triangle.a], b = scene->vertices[triangle.b],
                 c = scene->vertices[triangle.c];
  const float3 first = rk_float3(b.position) - rk_float3(a.position),
               second = rk_float3(c.position) - rk_float3(a.position);
  const float area = (b.u - a.u) * (c.v - a.v) - (c.u - a.u) * (b.v - a.v);
  if (!(fabs(area) > 0.0f)) {
    const float x = flags & RK_MATERIAL_AROUND_X ? 1.0f : 0.0f,
                z = flags & RK_MATERIAL_AROUND_Z ? 1.0f : 0.0f;
    const float3 around =
        cross(rk_along_object(scene, object, attributes, make_float3(x, 1.0f - x - z, z)), normal);
    return rk_frame_along(normal,
                          dot(around, around) > 1e-4f
                              ? rk_normalize(around)
                              : rk_along_object(scene, object, attributes, make_float3(1.0f - x, x, 0.0f)));
  }
  float3 right = (first * (c.v - a.v) - second * (b.v - a.v)) / area,
         up = (first * (c.u - a.u) - second * (b.u - a.u)) / area;
  if (scene->objects[object].is_instance) {
    const RkTransform to_world = rk_load_transform(scene->objects[object].to_world);
    right = rk_transform_vector(to_world, right);
    up = rk_transform_vector(to_world, up);
  }
  RkFrame frame = rk_frame_along(normal, rk_normalize_scaled(right));
  if (dot(frame.y, up) < 0.0f) frame.y = -frame.y;
  return frame;
}

/// The texel that gives the same normal from an unturned map along `frame`. `tilt` is rk_project_map's.
RK_INLINE float4 rk_normal_texel(const RkScene* scene, uint object, const RkVertexAttributes* attributes,
                                 RkFrame frame, RkMap map, float4 texel, float3 tilt) {
  tilt = rk_along_object(scene, object, attributes, tilt);
  const float2 own = map.flags & RK_MAP_BOX ? make_float2(dot(tilt, frame.x), dot(tilt, frame.y))
                                            : rk_texel_tilt(map, texel);
  return make_float4(0.5f + 0.5f * own.x, 0.5f + 0.5f * own.y, texel.z, texel.w);
}
