#pragma once

#include <bsdf/microfacet.h>
#include <shading/texture.h>

/// The share of light that goes straight through thin, smooth glass: the weight that glass.h gives it.
RK_INLINE float3 rk_thin_dielectric_transmittance(const RkScene* scene, global const RkMaterial* material,
                                                  uint triangle, float u, float v, float cosine) {
  const RkVertexAttributes attributes = rk_interpolate_attributes(scene, scene->triangles[triangle], u, v);
  float3 tint = rk_float3(material->base_color) * rk_xyz(attributes.color);
  if (material->map_count > 0u &&
      scene->maps[material->first_map].flags >> RK_MAP_SLOT_SHIFT == RK_MAP_BASE_COLOR)
    tint *= rk_xyz(rk_read_map(scene, scene->maps[material->first_map], attributes.uvs));
  const float ior = fmax(material->ior, 0.1f), head_on = rk_ior_to_f0(ior), exact = rk_fresnel(cosine, ior);
  const float f90 = material->specular,
              f0 = fmin(rk_max3(rk_float3(material->specular_color)) * head_on, 1.0f) * f90;
  const float reflectance = exact < 1.0f ? mix(f0, f90, (exact - head_on) / (1.0f - head_on)) : 1.0f;
  return tint * ((1.0f - material->metallic) * material->transmission * (1.0f - reflectance));
}
