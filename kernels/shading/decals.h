#pragma once

#include <shading/attributes.h>
#include <shading/surface_point.h>

/// A surface that is steeper to a decal than this would smear it.
#define RK_MIN_DECAL_COSINE 0.1f

/// What the decals at a point put in place of its material. The values are premultiplied by their cover.
typedef struct {
  float3 color;
  float roughness, metallic;
  float left;  ///< The share of the material that still shows.
} RkPrint;

/// `normal` is on the side that is printed.
RK_INLINE RkPrint rk_print_at(const RkScene* scene, const RkVertexAttributes* attributes, uint object,
                              float3 position, float3 normal) {
  RkPrint print = {rk_splat3(0.0f), 0.0f, 0.0f, 1.0f};
  for (uint i = 0; i < scene->world.decals; ++i) {
    const RkDecal decal = scene->decals[i];
    if (decal.object != RK_NONE && decal.object != object) continue;
    const float4 point = rk_float4(decal.object != RK_NONE ? attributes->point : position, 1.0f);
    const float3 at =
        make_float3(dot(decal.to_box[0], point), dot(decal.to_box[1], point), dot(decal.to_box[2], point));
    if (!(fmin(at.x, at.y) >= 0.0f && fmax(at.x, at.y) <= 1.0f && fabs(at.z) <= 1.0f)) continue;
    float3 inwards = rk_xyz(decal.to_box[2]);
    if (decal.object != RK_NONE)
      inwards = rk_transform_transposed(rk_load_transform(scene->objects[decal.object].to_object),
                                        rk_posed_direction(scene, attributes, inwards));
    if (-dot(rk_normalize_scaled(inwards), normal) < RK_MIN_DECAL_COSINE) continue;

    const float4 texel =
        rk_read_map(scene, rk_load_map(scene, decal.map), make_float4(at.x, at.y, 0.0f, 0.0f)) *
        decal.opacity;
    print.color = print.color * (1.0f - texel.w) + rk_xyz(texel);
    print.roughness = mix(print.roughness, decal.roughness, texel.w);
    print.metallic = mix(print.metallic, decal.metallic, texel.w);
    print.left *= 1.0f - texel.w;
  }
  return print;
}

/// The print on a point of glass, for a shadow ray, which has no RkSurface.
RK_INLINE RkPrint rk_print_on_glass(const RkScene* scene, const RkVertexAttributes* attributes, uint object,
                                    float u, float v) {
  const float3 corner = rk_float3(scene->vertices[attributes->triangle.a].position),
               first = rk_float3(scene->vertices[attributes->triangle.b].position) - corner,
               second = rk_float3(scene->vertices[attributes->triangle.c].position) - corner;
  float3 position = corner + first * u + second * v, normal = rk_normalize_scaled(cross(first, second));
  if (scene->objects[object].is_instance) {
    position = rk_transform_point(rk_load_transform(scene->objects[object].to_world), position);
    normal = rk_normalize_scaled(
        rk_transform_transposed(rk_load_transform(scene->objects[object].to_object), normal));
  }
  return rk_print_at(scene, attributes, object, position, normal);
}

/// Prints the decals on a surface whose normals still face its front.
RK_INLINE void rk_apply_decals(const RkScene* scene, const RkVertexAttributes* attributes,
                               RkSurface* surface) {
  // Either side may be the outside of a sheet. A label on glass shows from within, too.
  const bool is_flipped = surface->from_behind && surface->transmission <= 0.0f;
  const RkPrint print = rk_print_at(scene, attributes, surface->object, surface->position,
                                    is_flipped ? -surface->geometric_normal : surface->geometric_normal);
  if (print.left == 1.0f) return;
  surface->flags |= RK_MATERIAL_PRINTED;
  surface->base_color = surface->base_color * print.left + print.color;
  surface->color_factor = surface->color_factor * print.left + print.color;
  surface->roughness = surface->roughness * print.left + print.roughness;
  surface->metallic = surface->metallic * print.left + print.metallic;
  surface->emission *= print.left;
  surface->transmission *= print.left;
  surface->anisotropy *= print.left;
  surface->iridescence *= print.left;
}
