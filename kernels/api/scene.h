#pragma once

#include <shading/surface.h>

// The scene's settings, and the spaces that its points can be given in.

RK_INLINE float rk_scene_radius(const RkScene* scene) { return scene->world.radius; }
RK_INLINE float3 rk_scene_centre(const RkScene* scene) { return rk_float3(scene->world.centre); }

/// The point of the world that kernels see as (0, 0, 0).
RK_INLINE float3 rk_scene_origin(const RkScene* scene) { return rk_float3(scene->world.origin); }

RK_INLINE int rk_scene_bounces(const RkScene* scene) { return scene->world.bounces; }
RK_INLINE int rk_scene_glass_bounces(const RkScene* scene) { return scene->world.glass_bounces; }

/// Whether the film is transparent or has a background, so that the camera is not to see the environment.
RK_INLINE bool rk_film_has_alpha(const RkScene* scene) { return RK_HAS_BACKDROP; }

/// As in the layer `object.id`, where 0 is the background.
RK_INLINE uint rk_object_id(const RkSurface* surface) { return surface->object + 1u; }

/// Along its object's own axes, in the rest pose, and in the scene's units. So a pattern sticks to the
/// object.
RK_INLINE float3 rk_object_position(const RkScene* scene, const RkSurface* surface) {
  RkVertexAttributes attributes;
  rk_locate_in_mesh(scene, rk_load_triangle(scene, surface->primitive), surface->object,
                    surface->barycentrics.x, surface->barycentrics.y, &attributes);
  return attributes.point * attributes.scale;
}

/// From those axes to the world's. The result has length 1.
RK_INLINE float3 rk_object_direction(const RkScene* scene, const RkSurface* surface, float3 direction) {
  RkVertexAttributes attributes;
  rk_locate_in_mesh(scene, rk_load_triangle(scene, surface->primitive), surface->object, 0.0f, 0.0f,
                    &attributes);
  const RkTransform to_world = rk_load_transform(scene->objects[surface->object].to_world);
  return rk_normalize_scaled(
      rk_transform_vector(to_world, rk_posed_direction(scene, &attributes, direction / attributes.scale)));
}
