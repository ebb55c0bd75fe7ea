#pragma once

#include <shading/attributes.h>
#include <shading/decals.h>
#include <shading/shader_call.h>
#include <shading/surface_point.h>
#include <shading/tangents.h>

// From a hit to an RkSurface, and from there to the next ray.

/// Bounds the rounding of a point on a triangle, and of a later test against it, along the unit `normal`.
/// Far from the origin the first term rules, and for long triangles the second.
RK_INLINE float rk_triangle_error(float3 corner, float3 first_edge, float3 second_edge, float3 normal) {
  const float extent = rk_max3(rk_abs3(first_edge) + rk_abs3(second_edge));
  return 2.4e-7f * dot(rk_abs3(corner), rk_abs3(normal)) + 6e-7f * extent;
}

/// Moves a point onto the tangent plane of a vertex, if it lies below it (Hanika 2021).
RK_INLINE float3 rk_lift_to_plane(float3 from_vertex, float3 normal) {
  return normal * fmax(-dot(from_vertex, normal), 0.0f);
}

/// A shading normal that faces away from the viewer would make the surface black.
RK_INLINE float3 rk_face_viewer(float3 normal, float3 towards_viewer) {
  const float shortfall = 2e-3f - dot(normal, towards_viewer);
  return shortfall > 0.0f ? rk_normalize(normal + towards_viewer * shortfall) : normal;
}

/// Bends a mapped normal until its reflection clears the surface, where a ray would only find darkness.
RK_INLINE float3 rk_reflect_outwards(float3 normal, float3 unmapped, float3 direction) {
  const float3 mirrored = rk_reflect(direction, normal);
  const float shortfall = fmin(-0.5f * dot(direction, unmapped), 0.02f) - dot(mirrored, unmapped);
  if (shortfall <= 0.0f || dot(direction, unmapped) >= 0.0f) return normal;
  return rk_normalize(rk_normalize(mirrored + unmapped * shortfall) - direction);
}

RK_INLINE float3 rk_mapped_normal(RkFrame frame, float4 texel, float scale) {
  const float3 local_normal = make_float3((2.0f * texel.x - 1.0f) * scale, (2.0f * texel.y - 1.0f) * scale,
                                          fmax(2.0f * texel.z - 1.0f, 1e-3f));
  return rk_normalize(rk_to_world(frame, local_normal));
}

/// Fills in the place and the normals, still facing the triangle's front, and returns the tangent frame.
RK_INLINE RkFrame rk_set_up_geometry(const RkScene* scene, RkRay ray, RkHit hit, RkTriangle triangle,
                                     RkSurface* surface) {
  const RkVertex a = scene->vertices[triangle.a], b = scene->vertices[triangle.b],
                 c = scene->vertices[triangle.c];
  const float3 corner = rk_float3(a.position), first_edge = rk_float3(b.position) - corner,
               second_edge = rk_float3(c.position) - corner;
  const float3 from_corner = first_edge * hit.u + second_edge * hit.v;
  float3 geometric = rk_normalize_scaled(rk_exact_cross(first_edge, second_edge));
  // Rounding the edges can leave a sliver with no area.
  if (!(dot(geometric, geometric) > 0.5f)) geometric = -ray.direction;
  surface->position = corner + from_corner;
  surface->ray_offset = rk_triangle_error(corner, first_edge, second_edge, geometric);
  surface->terminator_offset = rk_splat3(0.0f);

  const bool instanced = rk_is_instance(hit.instance);
  RkTransform to_object;
  to_object.x = to_object.y = to_object.z = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
  if (instanced) to_object = rk_load_transform(scene->objects[hit.instance].to_object);
  const float3 direction = instanced ? rk_transform_vector(to_object, ray.direction) : ray.direction;
  surface->from_behind = dot(geometric, direction) > 0.0f;

  float3 normal = geometric;
  if (a.normal != RK_NO_DIRECTION && b.normal != RK_NO_DIRECTION && c.normal != RK_NO_DIRECTION) {
    const float3 na = rk_unpack_direction(a.normal), nb = rk_unpack_direction(b.normal),
                 nc = rk_unpack_direction(c.normal);
    const float w = 1.0f - hit.u - hit.v;
    const float3 blended = na * w + nb * hit.u + nc * hit.v;
    const float agreement = dot(blended, geometric);
    // Exporters often leave normals and winding at odds.
    if (fabs(agreement) > 1e-4f) normal = rk_normalize(agreement < 0.0f ? -blended : blended);
    const float side = (agreement < 0.0f) == surface->from_behind ? 1.0f : -1.0f;
    surface->terminator_offset = rk_lift_to_plane(from_corner, na * side) * w +
                                 rk_lift_to_plane(from_corner - first_edge, nb * side) * hit.u +
                                 rk_lift_to_plane(from_corner - second_edge, nc * side) * hit.v;
  }
  float3 tangent = rk_splat3(0.0f);
  bool mirrored = false;
  if (a.tangent != RK_NO_DIRECTION) {
    tangent = rk_blend_directions(a.tangent, b.tangent, c.tangent, hit.u, hit.v);
    mirrored = (a.tangent & 1u) != 0u;
  }

  if (instanced) {
    const RkTransform to_world = rk_load_transform(scene->objects[hit.instance].to_world);
    const float3 slope = rk_transform_transposed(to_object, geometric);
    const float stretch = 1.0f / rk_length(slope);
    const float3 shift = make_float3(to_world.x.w, to_world.y.w, to_world.z.w);
    const float3 turned = rk_transform_vector(to_world, surface->position);
    geometric = slope * stretch;
    surface->position = turned + shift;
    // The point is rounded on its way to the world, and the next ray on its way back.
    surface->ray_offset =
        surface->ray_offset * stretch + 6e-7f * (rk_max3(rk_abs3(turned)) + rk_max3(rk_abs3(shift)));
    surface->terminator_offset = rk_transform_vector(to_world, surface->terminator_offset);
    normal = rk_normalize(rk_transform_transposed(to_object, normal));
    if (a.tangent != RK_NO_DIRECTION) tangent = rk_normalize(rk_transform_vector(to_world, tangent));
    mirrored = mirrored != (scene->objects[hit.instance].mirrored != 0u);
  }
  surface->geometric_normal = geometric;
  RkFrame frame = rk_frame_along(normal, tangent);
  if (mirrored) frame.y = -frame.y;
  return frame;
}

RK_INLINE void rk_apply_extra_map(RkSurface* surface, global const RkMaterial* material, RkFrame frame,
                                  uint slot, float4 texel, float2* axis) {
  if (slot == RK_MAP_CLEARCOAT) surface->clearcoat *= texel.x;
  if (slot == RK_MAP_CLEARCOAT_ROUGHNESS) surface->clearcoat_roughness *= texel.y;
  if (slot == RK_MAP_CLEARCOAT_NORMAL)
    surface->coat_normal = rk_mapped_normal(frame, texel, material->clearcoat_normal_scale);
  if (slot == RK_MAP_SHEEN_COLOR) surface->sheen_color *= rk_xyz(texel);
  if (slot == RK_MAP_SHEEN_ROUGHNESS) surface->sheen_roughness *= texel.w;
  if (slot == RK_MAP_IRIDESCENCE) surface->iridescence *= texel.x;
  if (slot == RK_MAP_IRIDESCENCE_THICKNESS)
    surface->film_thickness =
        mix(material->iridescence_min_thickness, material->iridescence_max_thickness, texel.y);
  if (slot == RK_MAP_DIFFUSE_TRANSMISSION) surface->diffuse_transmission *= texel.w;
  if (slot == RK_MAP_DIFFUSE_TRANSMISSION_COLOR) surface->diffuse_transmission_color *= rk_xyz(texel);
  if (slot == RK_MAP_ANISOTROPY) {
    *axis = make_float2(2.0f * texel.x - 1.0f, 2.0f * texel.y - 1.0f);
    surface->anisotropy *= texel.z;
  }
}

RK_INLINE void rk_set_up_material(const RkScene* scene, RkVertexAttributes attributes, RkFrame frame,
                                  RkSurface* surface) {
  global const RkMaterial* material = scene->materials + surface->material;
  const RkMaterial values = rk_load_material(scene, surface->material);
  surface->flags = values.flags;
  surface->uv = make_float2(attributes.uvs.x, attributes.uvs.y);
  surface->color_factor = rk_xyz(attributes.color);
  surface->emission = rk_float3(values.emission);
  surface->metallic = values.metallic;
  surface->roughness = values.roughness;
  surface->ior = values.ior;
  surface->transmission = values.transmission;
  surface->specular_color = rk_float3(values.specular_color);
  surface->specular = values.specular;
  surface->normal = surface->coat_normal = frame.z;
  surface->anisotropy = RK_HAS_EXTRA_LOBES ? values.anisotropy : 0.0f;
  surface->clearcoat = values.clearcoat;
  surface->clearcoat_roughness = values.clearcoat_roughness;
  surface->sheen_color = rk_float3(values.sheen_color);
  surface->sheen_roughness = values.sheen_roughness;
  surface->iridescence = values.iridescence;
  surface->film_thickness = values.iridescence_max_thickness;
  surface->diffuse_transmission = RK_HAS_EXTRA_LOBES ? values.diffuse_transmission : 0.0f;
  surface->diffuse_transmission_color = rk_float3(values.diffuse_transmission_color);

  // One loop over the maps, so that lanes with different materials still read texels together.
  float2 axis = make_float2(1.0f, 0.0f);
  float4 texel = attributes.color;
  for (uint i = 0; i < values.map_count; ++i) {
    const RkMap map = scene->maps[values.first_map + i];
    float3 tilt = rk_splat3(0.0f);
    if (!(map.flags & RK_MAP_AS_BEFORE)) texel = rk_project_map(scene, map, &attributes, &tilt);
    const uint slot = map.flags >> RK_MAP_SLOT_SHIFT;
    if (RK_HAS_PROJECTIONS && (slot == RK_MAP_NORMAL || slot == RK_MAP_CLEARCOAT_NORMAL))
      texel = rk_normal_texel(scene, surface->object, &attributes, frame, map, texel, tilt);
    if (slot == RK_MAP_BASE_COLOR) surface->color_factor *= rk_xyz(texel);
    if (slot == RK_MAP_METALLIC) surface->metallic *= texel.z;
    if (slot == RK_MAP_ROUGHNESS) surface->roughness *= texel.y;
    if (slot == RK_MAP_NORMAL) surface->normal = rk_mapped_normal(frame, texel, material->normal_scale);
    if (slot == RK_MAP_EMISSION) surface->emission *= rk_xyz(texel);
    if (slot == RK_MAP_SPECULAR) surface->specular *= texel.w;
    if (slot == RK_MAP_SPECULAR_COLOR) surface->specular_color *= rk_xyz(texel);
    if (slot == RK_MAP_TRANSMISSION) surface->transmission *= texel.x;
    if (RK_HAS_EXTRA_LOBES) rk_apply_extra_map(surface, material, frame, slot, texel, &axis);
  }
  surface->base_color =
      rk_float3(rk_load_material(scene, surface->material).base_color) * surface->color_factor;

  surface->tangent = frame.x;
  if (surface->anisotropy > 0.0f) {
    const float c = cos(material->anisotropy_rotation), s = sin(material->anisotropy_rotation);
    surface->tangent = frame.x * (c * axis.x - s * axis.y) + frame.y * (s * axis.x + c * axis.y);
  }
}

/// With the material's values and maps. The normals still face the triangle's front.
RK_INLINE RkSurface rk_unshaded_surface(const RkScene* scene, RkRay ray, RkHit hit,
                                        RkVertexAttributes* attributes, float3* unmapped_normal) {
  const RkTriangle triangle = scene->triangles[hit.primitive];
  global const RkSlot* slot = rk_slot(scene, triangle.slot, hit.instance);
  RkSurface surface;
  surface.object = slot->object;
  surface.material = slot->material;
  surface.slot_kind = RK_HAS_THIN_DIELECTRICS ? slot->kind : RK_SLOT_PLAIN;
  surface.pane_thickness = slot->pane_thickness;
  surface.primitive = hit.primitive;
  surface.barycentrics = make_float2(hit.u, hit.v);
  RkFrame frame = rk_set_up_geometry(scene, ray, hit, triangle, &surface);
  *attributes = rk_interpolate_attributes(scene, triangle, surface.object, hit.u, hit.v);
  if (RK_HAS_PROJECTIONS && (scene->materials[surface.material].flags & RK_MATERIAL_DERIVES_TANGENTS))
    frame = rk_derived_frame(scene, triangle, surface.object, attributes, frame.z,
                             scene->materials[surface.material].flags);
  rk_set_up_material(scene, *attributes, frame, &surface);
  *unmapped_normal = frame.z;
  return surface;
}

RK_INLINE RkSurface rk_surface(const RkScene* scene, RkRay ray, RkHit hit) {
  RkVertexAttributes attributes;
  float3 unmapped_normal;
  RkSurface surface = rk_unshaded_surface(scene, ray, hit, &attributes, &unmapped_normal);
#if RK_HAS_SHADERS
  rk_apply_shader(scene, &surface);
#endif
  if (RK_HAS_PROJECTIONS) rk_apply_decals(scene, &attributes, &surface);
  // The rays of a decal must also clear its wall, whose larger triangles round more coarsely.
  if (RK_HAS_CUTOUTS && (surface.flags & (RK_MATERIAL_MASK | RK_MATERIAL_BLEND))) surface.ray_offset *= 8.0f;

  const float side = surface.from_behind ? -1.0f : 1.0f;
  surface.geometric_normal *= side;
  surface.normal *= side;
  // Only for metal, which is all reflection: it would flatten a matte surface's relief.
  if (surface.metallic > 0.5f)
    surface.normal = rk_reflect_outwards(surface.normal, unmapped_normal * side, ray.direction);
  surface.normal = rk_face_viewer(surface.normal, -ray.direction);
  surface.coat_normal = rk_face_viewer(
      rk_reflect_outwards(surface.coat_normal * side, unmapped_normal * side, ray.direction), -ray.direction);
  if (surface.from_behind && !(surface.flags & RK_MATERIAL_DOUBLE_SIDED)) surface.emission = rk_splat3(0.0f);
  return surface;
}

/// Whether light from behind can come through, as glass or diffusely.
RK_INLINE bool rk_transmits(const RkSurface* surface) {
  return surface->transmission > 0.0f || (RK_HAS_EXTRA_LOBES && surface->diffuse_transmission > 0.0f);
}

/// Where a ray in `direction` starts, so that it cannot hit the triangle that it leaves.
RK_INLINE float3 rk_spawn_origin(const RkSurface* surface, float3 direction) {
  const float3 offset = surface->geometric_normal * surface->ray_offset;
  const bool above_triangle = dot(direction, surface->geometric_normal) > 0.0f;
  if (dot(direction, surface->normal) < 0.0f && (rk_transmits(surface) || !above_triangle))
    return surface->position - offset;
  // Light that only the shading normal can see would be cut off by the facets: a hard terminator.
  return surface->position + (above_triangle ? offset : offset + surface->terminator_offset);
}

/// A ray that leaves the surface.
RK_INLINE RkRay rk_leave(const RkSurface* surface, float3 direction, float reach) {
  return rk_ray(rk_spawn_origin(surface, direction), direction, reach);
}
