#pragma once

// The layout of the baked directional albedos, in float2 cells. The first axis runs fastest; every axis
// has cells at 0 and at 1. Cosines are indexed by their square root, for detail at grazing angles.

// GGX reflection, split so that Schlick's Fresnel gives f0 * x + f90 * y: cosine, roughness.
#define RK_GGX_SIDE 32
#define RK_GGX_TABLE 0
#define RK_GGX_MEAN_TABLE (RK_GGX_TABLE + RK_GGX_SIDE * RK_GGX_SIDE)

// Sheen in x: cosine, roughness.
#define RK_SHEEN_TABLE (RK_GGX_MEAN_TABLE + RK_GGX_SIDE)

// Rough glass, entering in x and leaving in y: cosine, roughness, index of refraction.
#define RK_GLASS_SIDE 16
#define RK_GLASS_TABLE (RK_SHEEN_TABLE + RK_GGX_SIDE * RK_GGX_SIDE)

// Anisotropic GGX: cosine, roughness, strength, azimuth. Its mean: roughness, strength.
#define RK_ANISOTROPIC_SIDE 12
#define RK_ANISOTROPIC_AZIMUTHS 5
#define RK_ANISOTROPIC_SLICE (RK_ANISOTROPIC_SIDE * RK_ANISOTROPIC_SIDE)
#define RK_ANISOTROPIC_TABLE (RK_GLASS_TABLE + RK_GLASS_SIDE * RK_GLASS_SIDE * RK_GLASS_SIDE)
#define RK_ANISOTROPIC_MEAN_TABLE \
  (RK_ANISOTROPIC_TABLE + RK_ANISOTROPIC_SLICE * RK_ANISOTROPIC_SIDE * RK_ANISOTROPIC_AZIMUTHS)

#define RK_TABLE_CELLS (RK_ANISOTROPIC_MEAN_TABLE + RK_ANISOTROPIC_SLICE)
