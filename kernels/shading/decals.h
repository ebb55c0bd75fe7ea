#pragma once

#include <shading/attributes.h>
#include <shading/surface_point.h>

/// A surface that is steeper to a decal than this would smear it.
#define RK_MIN_DECAL_COSINE 0.1f

/// Prints the decals on a surface whose normals still face its front.
RK_INLINE void rk_apply_decals(const RkScene* scene, const RkVertexAttributes* attributes,
                               RkSurface* surface) {
  // Either side may be the outside of a sheet. A label on glass shows from within, too.
  const bool is_flipped = surface->from_behind && surface->transmission <= 0.0f;
  for (uint i = 0; i < scene->world.decals; ++i) {
    const RkDecal decal = scene->decals[i];
    if (decal.object != RK_NONE && decal.object != surface->object) continue;
    const float4 point = rk_float4(decal.object != RK_NONE ? attributes->point : surface->position, 1.0f);
    const float3 at =
        make_float3(dot(decal.to_box[0], point), dot(decal.to_box[1], point), dot(decal.to_box[2], point));
    if (!(fmin(at.x, at.y) >= 0.0f && fmax(at.x, at.y) <= 1.0f && fabs(at.z) <= 1.0f)) continue;
    float3 inwards = rk_xyz(decal.to_box[2]);
    if (decal.object != RK_NONE)
      inwards = rk_transform_transposed(rk_load_transform(scene->objects[decal.object].to_object), inwards);
    if (dot(rk_normalize_scaled(inwards), surface->geometric_normal) * (is_flipped ? 1.0f : -1.0f) <
        RK_MIN_DECAL_COSINE)
      continue;

    const float4 texel =
        rk_read_map(scene, rk_load_map(scene, decal.map), make_float4(at.x, at.y, 0.0f, 0.0f)) *
        decal.opacity;
    const float left = 1.0f - texel.w;
    surface->base_color = surface->base_color * left + rk_xyz(texel);
    surface->color_factor = surface->color_factor * left + rk_xyz(texel);
    surface->roughness = mix(surface->roughness, decal.roughness, texel.w);
    surface->metallic = mix(surface->metallic, decal.metallic, texel.w);
    surface->emission *= left;
    surface->transmission *= left;
    surface->anisotropy *= left;
    surface->iridescence *= left;
  }
}
