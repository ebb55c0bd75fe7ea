#pragma once

#include <bsdf/microfacet.h>
#include <shading/decals.h>

// Smooth glass that light crosses in a straight line, so that shadow rays can pass it: thin sheets, and
// solid panes with parallel faces.

/// What a sheet or a pane does with light. The rest is absorbed or scattered.
typedef struct {
  float3 transmittance;
  float reflectance;
} RkSheetResponse;

/// As rk_glass_fresnel, for the strongest colour. `tint` is that of `specular_color`.
RK_INLINE float rk_sheet_reflectance(float ior, float specular, float tint, float cosine) {
  const float head_on = rk_ior_to_f0(ior), exact = rk_fresnel(cosine, ior);
  const float f0 = fmin(tint * head_on, 1.0f) * specular;
  return exact < 1.0f ? mix(f0, specular, (exact - head_on) / (1.0f - head_on)) : 1.0f;
}

/// Both faces together, with the light that goes to and fro between them. `color` is the base colour.
RK_INLINE RkSheetResponse rk_pane_response(const RkScene* scene, global const RkMaterial* material,
                                           float3 color, float thickness, float cosine) {
  const float ior = material->ior;
  const float once =
      rk_sheet_reflectance(ior, material->specular, rk_max3(rk_float3(material->specular_color)), cosine);
  float3 left = rk_splat3(1.0f);
  if (RK_HAS_MEDIA) {
    const float length = thickness * ior / sqrt(ior * ior - 1.0f + cosine * cosine);
    left = rk_exp3(rk_float3(scene->solids[material->solid].medium.extinction) * -length);
  }
  const float inner = rk_max3(left),
              passed = rk_square(1.0f - once) / fmax(1.0f - rk_square(once * inner), 1e-6f);
  const RkSheetResponse response = {color * left * passed,
                                    once * (1.0f + passed * inner * inner * rk_max3(color))};
  return response;
}

/// The share of light that goes straight through a point of a sheet or a pane. For a sheet that is the
/// weight that glass.h gives it. A pane's losses all count where the ray enters, but a decal on either face
/// stops it.
RK_INLINE float3 rk_thin_dielectric_transmittance(const RkScene* scene, global const RkSlot* slot,
                                                  uint triangle, float u, float v, float cosine,
                                                  bool from_behind) {
  global const RkMaterial* material = scene->materials + slot->material;
  const RkVertexAttributes attributes =
      rk_interpolate_attributes(scene, rk_load_triangle(scene, triangle), slot->object, u, v);
  RkPrint print = {rk_splat3(0.0f), 0.0f, 0.0f, 1.0f};
  if (RK_HAS_PROJECTIONS) print = rk_print_on_glass(scene, &attributes, slot->object, u, v);
  if (RK_HAS_PROJECTIONS && slot->kind == RK_SLOT_PANE && (from_behind || print.left < 1.0f))
    return rk_splat3(print.left < 1.0f ? 0.0f : 1.0f);
  float3 color = rk_float3(material->base_color) * rk_xyz(attributes.color);
  float metallic = material->metallic, roughness = material->roughness, specular = material->specular;
  for (uint i = 0; i < material->map_count; ++i) {
    const RkMap map = scene->maps[material->first_map + i];
    const float4 texel = rk_map_value(scene, map, &attributes);
    const uint use = map.flags >> RK_MAP_SLOT_SHIFT;
    if (use == RK_MAP_BASE_COLOR) color *= rk_xyz(texel);
    if (use == RK_MAP_TRANSMISSION) color *= texel.x;
    if (use == RK_MAP_METALLIC) metallic *= texel.z;
    if (use == RK_MAP_ROUGHNESS) roughness *= texel.y;
    if (use == RK_MAP_SPECULAR) specular *= texel.w;
  }
  if (slot->kind == RK_SLOT_PANE)
    return rk_pane_response(scene, material, color, slot->pane_thickness, cosine).transmittance;
  if (RK_HAS_PROJECTIONS) {
    color = (color * print.left + print.color) * print.left;
    roughness = roughness * print.left + print.roughness;
    metallic = metallic * print.left + print.metallic;
  }
  if (!rk_microfacets(roughness, 0.0f).is_smooth) return rk_splat3(0.0f);
  const float reflectance = rk_sheet_reflectance(fmax(material->ior, 0.1f), specular,
                                                 rk_max3(rk_float3(material->specular_color)), cosine);
  return color * ((1.0f - metallic) * material->transmission * (1.0f - reflectance));
}
