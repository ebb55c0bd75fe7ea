#pragma once

// The order of MapSlot.
#define RK_MAP_BASE_COLOR 0
#define RK_MAP_ALPHA 1
#define RK_MAP_METALLIC 2
#define RK_MAP_ROUGHNESS 3
#define RK_MAP_NORMAL 4
#define RK_MAP_EMISSION 5
#define RK_MAP_SPECULAR 6
#define RK_MAP_SPECULAR_COLOR 7
#define RK_MAP_TRANSMISSION 8
#define RK_MAP_CLEARCOAT 9
#define RK_MAP_CLEARCOAT_ROUGHNESS 10
#define RK_MAP_CLEARCOAT_NORMAL 11
#define RK_MAP_SHEEN_COLOR 12
#define RK_MAP_SHEEN_ROUGHNESS 13
#define RK_MAP_ANISOTROPY 14
#define RK_MAP_IRIDESCENCE 15
#define RK_MAP_IRIDESCENCE_THICKNESS 16
#define RK_MAP_DIFFUSE_TRANSMISSION 17
#define RK_MAP_DIFFUSE_TRANSMISSION_COLOR 18

// RkMap::flags. The low four bits are the two wrap modes, in the order of Wrap.
#define RK_WRAP_CLAMP 1u
#define RK_WRAP_MIRROR 2u
#define RK_MAP_NEAREST 16u
#define RK_MAP_SRGB 32u
#define RK_MAP_SECOND_UV 64u
#define RK_MAP_AS_BEFORE 128u  // Reads the same texel as the map before it.
#define RK_MAP_16_BIT 256u     // A texel is two words.
#define RK_MAP_FLOAT 512u      // A texel is four words, and linear.
#define RK_MAP_TILED 1024u
#define RK_MAP_BOX 2048u  // It is projected along its object's axes.
#define RK_MAP_SLOT_SHIFT 12

/// With RK_MAP_TILED, the "texels" are other maps: a grid of UDIM tiles, from the bottom row up.
typedef struct RK_ALIGNED {
  RkFloat3 u_row;
  float normal_cosine;  ///< Of TextureMap::normal_rotation.
  RkFloat3 v_row;
  float normal_sine;
  uint first_texel;
  int width, height;
  uint flags;
} RkMap;

typedef struct RK_ALIGNED {
  float4 to_box[3];  ///< From the world, or from its object's mesh. See Decal::placement.
  uint object;       ///< Or RK_NONE.
  uint map;
  float opacity, roughness, metallic;
  uint unused[3];
} RkDecal;

/// Below this a lobe is a perfect mirror.
#define RK_MIN_ALPHA 1e-3f

/// Up to this roughness, metal counts as a mirror: faces show in it as they do to the camera, and it casts
/// caustics.
#define RK_MIRROR_ROUGHNESS 0.25f
/// Rougher glass gathers photons, as a matte surface does.
#define RK_CAUSTIC_GLASS_ROUGHNESS 0.4f

#define RK_MATERIAL_DOUBLE_SIDED 1u
#define RK_MATERIAL_CULLED 2u  // The camera sees through its back.
#define RK_MATERIAL_THIN 4u
#define RK_MATERIAL_UNLIT 8u
#define RK_MATERIAL_CATCHER 16u
#define RK_MATERIAL_MASK 32u
#define RK_MATERIAL_BLEND 64u
#define RK_MATERIAL_OPEN 128u             // Solid glass on a lone sheet, which refracts but encloses nothing.
#define RK_MATERIAL_THIN_DIELECTRIC 256u  // Thin, smooth glass, which shadow rays can pass.
#define RK_MATERIAL_DERIVES_TANGENTS 512u
#define RK_MATERIAL_AROUND_X 1024u  // Derived tangents run around Y, unless one of these is set.
#define RK_MATERIAL_AROUND_Z 2048u
#define RK_MATERIAL_PRINTED 4096u  // Only on an RkSurface: a decal covers the point.

#define RK_MEDIUM_ABSORBING 0
#define RK_MEDIUM_HOMOGENEOUS 1

/// What fills a closed mesh.
typedef struct RK_ALIGNED {
  RkFloat3 extinction;  ///< For each unit of length.
  uint kind;
  RkFloat3 albedo;   ///< The share of the extinction that is scattering.
  float anisotropy;  ///< The phase function's mean cosine.
} RkMedium;

/// A path can be inside so many solids at once, each named by so many bits.
#define RK_NESTED_SOLIDS 4
#define RK_RANK_BITS 16

/// The inside of a material of solid glass.
typedef struct RK_ALIGNED {
  RkMedium medium;
  RkFloat3 base_color;
  float ior;
  float dispersion;
  uint unused[3];
} RkSolid;

typedef struct RK_ALIGNED {
  RkFloat3 base_color;
  float alpha;
  RkFloat3 emission;
  float alpha_cutoff;
  RkFloat3 specular_color;
  float specular;
  float metallic, roughness, ior, transmission;
  uint flags, first_map, map_count;  ///< The run of maps that a surface reads: all but alpha.
  float normal_scale;
  uint alpha_map, emission_map;  ///< Or RK_NONE.
  float anisotropy, anisotropy_rotation;
  RkFloat3 mirror;
  uint solid;  ///< Among the scene's solids; 0 unless it is solid glass.
  RkFloat3 sheen_color;
  float sheen_roughness;
  RkFloat3 diffuse_transmission_color;
  float diffuse_transmission;
  float iridescence, iridescence_ior, iridescence_min_thickness, iridescence_max_thickness;
  float clearcoat, clearcoat_roughness, clearcoat_normal_scale;
  // For the `whitted` kernel.
  RkFloat3 phong_diffuse, phong_specular;
  float phong_exponent;
  uint shader;              ///< Among the scene's shaders, counted from 1; or 0.
  uint first_shader_value;  ///< Each of its arguments is one of the scene's shader values.
} RkMaterial;
