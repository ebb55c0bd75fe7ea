#pragma once

#include <light/patch.h>

// A triangle of an emissive mesh. Rays find it in the BVH, as they do any other.

RK_INLINE float3 rk_triangle_radiance(const RkScene* scene, RkTriangleLight light, float2 at) {
  global const RkMaterial* material = scene->materials + light.material;
  float3 radiance = rk_float3(light.radiance);
  const uint object = light.object & ~RK_TURNED_OVER;
  if (material->emission_map != RK_NONE) {
    const RkVertexAttributes attributes =
        rk_interpolate_attributes(scene, rk_load_triangle(scene, light.primitive), object, at.x, at.y);
    radiance *= rk_xyz(rk_map_value(scene, rk_load_map(scene, material->emission_map), &attributes));
  }
  if (RK_HAS_CUTOUTS) radiance *= rk_opacity(scene, light.material, object, light.primitive, at.x, at.y);
  return radiance;
}

RK_INLINE float rk_triangle_facing(const RkScene* scene, RkTriangleLight light) {
  if (scene->materials[light.material].flags & RK_MATERIAL_DOUBLE_SIDED) return 0.0f;
  return light.object & RK_TURNED_OVER ? -1.0f : 1.0f;
}

RK_INLINE RkLightSample rk_sample_triangle_light(const RkScene* scene, RkTriangleLight light, float3 from,
                                                 float2 u) {
  const float2 at = rk_sample_triangle(u);
  return rk_sample_patch(light.patch, at, rk_triangle_radiance(scene, light, at),
                         rk_triangle_facing(scene, light), from);
}

RK_INLINE RkEmitter rk_triangle_emitter(const RkScene* scene, RkTriangleLight light, float2 u, float u_side) {
  const float2 at = rk_sample_triangle(u);
  return rk_patch_emitter(light.patch, at, rk_triangle_radiance(scene, light, at),
                          rk_triangle_facing(scene, light), u_side);
}

/// The light of an emissive surface, or RK_NONE if it is not sampled as one.
RK_INLINE uint rk_light_of_surface(const RkScene* scene, const RkSurface* surface) {
  global const RkObject* object = scene->objects + surface->object;
  if (object->first_emitter == RK_NONE) return RK_NONE;
  const uint emitter = object->first_emitter + (surface->primitive - object->first_triangle);
  return scene->light_links[scene->world.light_groups + 1u + emitter];
}

/// Of sampling the point that the ray has hit, `distance` away.
RK_INLINE float rk_triangle_light_density(RkTriangleLight light, const RkSurface* surface, RkRay ray,
                                          float distance) {
  const float cosine = fmax(fabs(dot(surface->geometric_normal, ray.direction)), RK_MIN_PATCH_COSINE);
  return rk_patch_density(light.patch, distance * distance, cosine);
}
