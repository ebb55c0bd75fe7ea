#pragma once

// The members of an RkSurface that a material shader can change. A row holds a vector and a scalar.
#define RK_SHADED_ROWS(ROW)     \
  ROW(base_color, metallic)     \
  ROW(normal, roughness)        \
  ROW(emission, transmission)   \
  ROW(specular_color, specular) \
  ROW(tangent, anisotropy)      \
  ROW(sheen_color, sheen_roughness)

#define RK_SHADED_MEMBER(vector, scalar) float4 vector;

typedef struct RK_ALIGNED {
  RK_SHADED_ROWS(RK_SHADED_MEMBER)
  float4 rest;  ///< ior, clearcoat and clearcoat_roughness.
} RkShaded;
