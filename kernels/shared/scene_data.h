#pragma once

#include <shared/camera_data.h>
#include <shared/mesh_data.h>

// What the host uploads. A struct holds 32-bit scalars, RkFloat3 and float4, in rows of 16 bytes with no
// padding, so that every compiler lays it out alike. RK_ALIGNED lets a GPU read each row with one load.

#define RK_NONE 0xffffffffu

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

// RkMap::flags. The low four bits are the two wrap modes, in the order of Wrap.
#define RK_WRAP_CLAMP 1u
#define RK_WRAP_MIRROR 2u
#define RK_MAP_NEAREST 16u
#define RK_MAP_SRGB 32u
#define RK_MAP_SECOND_UV 64u
#define RK_MAP_AS_BEFORE 128u  // Reads the same texel as the map before it.
#define RK_MAP_SLOT_SHIFT 8

typedef struct {
  float4 u_row, v_row;
  uint first_texel;
  int width, height;
  uint flags;
} RkMap;

/// Below this a lobe is a perfect mirror.
#define RK_MIN_ALPHA 1e-3f

#define RK_MATERIAL_DOUBLE_SIDED 1u
#define RK_MATERIAL_CULLED 2u  // The camera sees through its back.
#define RK_MATERIAL_THIN 4u
#define RK_MATERIAL_UNLIT 8u
#define RK_MATERIAL_CATCHER 16u
#define RK_MATERIAL_MASK 32u
#define RK_MATERIAL_BLEND 64u
#define RK_MATERIAL_MEDIUM 128u
#define RK_MATERIAL_THIN_DIELECTRIC 256u  // Thin, smooth glass, which shadow rays can pass.

typedef struct {
  float4 base_color;      ///< w: alpha
  float4 emission;        ///< w: alpha cutoff
  float4 specular_color;  ///< w: specular
  float4 mirror;          ///< w: dispersion
  float4 sheen;           ///< w: roughness
  float4 extinction;      ///< For each unit of length.
  float4 scatter;         ///< w: anisotropy
  float4 phong_diffuse;
  float4 phong_specular;  ///< w: exponent
  float metallic, roughness, ior, transmission;
  uint flags, first_map, map_count;  ///< The run of maps that a surface reads: all but alpha.
  float normal_scale;
  uint alpha_map, emission_map;  ///< Or RK_NONE.
  float anisotropy, anisotropy_rotation;
  float clearcoat, clearcoat_roughness, clearcoat_normal_scale, unused;
  float iridescence, iridescence_ior, iridescence_min_thickness, iridescence_max_thickness;
} RkMaterial;

#define RK_LIGHT_SUN 1
#define RK_LIGHT_POINT 2
#define RK_LIGHT_RECT 3
#define RK_LIGHT_TRIANGLE 4

/// | kind     | place          | first                     | second                        |
/// | sun      |                | towards it; w: 1 - cos    |                               |
/// | point    | centre; radius | a spot's axis             | x, y: the fade's scale, shift |
/// | rect     | corner; area   | edge                      | edge                          |
/// | triangle | corner; area   | edge; w: -1 if turned over | edge                          |
typedef struct {
  float4 place, first, second;
  float4 color;  ///< Radiance, or intensity where the light has no size. w: its probability within its group.
  uint kind, triangle, material, group;
} RkLight;

/// The values of a scene that are not arrays.
typedef struct RK_ALIGNED {
  RkCamera camera;
  RkFloat3 sky_scale;  ///< Multiplies the environment's map.
  float sky_turn;      ///< Its rotation, in whole turns.
  int sky_width, sky_height;
  int sky_side;  ///< Tiles along each side of a bin.
  float radius;
  uint seed;
  int bounces;
  float clamp;
  uint transparent;
  uint light_groups, light_table_size;
  uint intersectable_lights;  ///< The first lights are those that a ray can hit, though no BVH holds them.
  uint analytic_lights;       ///< The first lights are also those of the scene's `[[light]]` list.
  uint has_vertex_extras;
  uint root;  ///< A reference to the BVH's top node.
  uint unused[2];
} RkWorld;

/// Ray counters: pairs of low and high words, many so that threads seldom share one.
#define RK_RAY_COUNTERS 4096

/// Pixels are numbered within a region so that neighbours in number are neighbours in the picture.
/// A batch is a run of pixels and a run of samples.
typedef struct {
  int x, y, width, height;
  uint first_pixel, pixels;
  uint first_sample, samples;
} RkBatch;

typedef struct {
  float4 sum;  ///< Premultiplied colour and alpha.
  float luminance_squares;
  float samples;
  float caught_light, caught_unshadowed;  ///< On the shadow catcher.
} RkFilmPixel;

// The threads in a block of every wavefront kernel, and the blocks that should fit a compute unit at once.
#define RK_WAVEFRONT_BLOCK 128
#define RK_TRACE_BLOCKS 10
#define RK_SHADE_BLOCKS 5

/// The wavefront's counters for one step of all paths.
typedef struct {
  uint rays, rays_taken, shadows, shadows_taken;
} RkQueueSizes;

/// A path ends after this many collisions inside media.
#define RK_MAX_SCATTERS 1024
