#pragma once

#include <compat/prelude.h>

/// A point that a ray has hit, with its material's values there. Both normals face the ray's origin.
typedef struct {
  float3 position;
  float3 normal;            ///< For shading: interpolated, then mapped.
  float3 geometric_normal;  ///< The triangle's own.
  float2 uv;
  bool from_behind;
  uint object, material;

  float3 base_color;
  float3 emission;  ///< Towards the ray's origin.
  float metallic, roughness, ior, transmission;

  float3 specular_color;
  float specular;
  float3 tangent;  ///< The direction of anisotropy.
  float anisotropy;
  float clearcoat, clearcoat_roughness;
  float3 sheen_color;
  float sheen_roughness;

  // The rest is not part of <raykiln.h>'s promise.
  uint flags;
  uint primitive;
  float2 barycentrics;
  uint slot_kind;
  float pane_thickness;
  float ray_offset;          ///< How far from the triangle a ray must start to be sure of missing it.
  float3 terminator_offset;  ///< To the curved surface that the vertex normals describe.
  float3 color_factor;       ///< The factor of `base_color` that comes from textures and vertices.
  float3 coat_normal;
  float iridescence, film_thickness;
  float3 diffuse_transmission_color;
  float diffuse_transmission;
} RkSurface;
