#pragma once

#include <shared/camera_data.h>
#include <shared/launch_data.h>
#include <shared/light_data.h>
#include <shared/material_data.h>
#include <shared/mesh_data.h>

// What the host uploads. A struct holds 32-bit scalars, RkFloat3 and float4, with no padding between
// them, so that every compiler lays it out alike. RK_ALIGNED lets a GPU read each row of 16 bytes with one
// load.

#define RK_NONE 0xffffffffu

/// What the camera sees in place of the environment and the shadow catcher.
typedef struct RK_ALIGNED {
  RkFloat3 color;                                ///< In the scene's units. It multiplies the picture.
  uint shows_lights;                             ///< A transparent film does not.
  float corner_x, corner_y, extent_x, extent_y;  ///< As in Backdrop.
  RkFloat3 sky_from_above;  ///< The environment's irradiance on surfaces that face +X, +Y and +Z.
  int width;                ///< Of the picture; 0 if there is none.
  RkFloat3 sky_from_below;  ///< The same for -X, -Y and -Z.
  int height;
} RkBackdrop;

/// The values of a scene that are not arrays.
typedef struct RK_ALIGNED {
  RkCamera camera;
  RkBackdrop backdrop;
  RkFloat3 sky_scale;  ///< Multiplies the environment's map.
  float sky_turn;      ///< Its rotation, in whole turns.
  int sky_width, sky_height;
  int sky_side;  ///< Tiles along each side of a bin.
  float radius;
  uint seed;
  int bounces;
  float clamp;
  uint decals;
  uint light_groups, light_table_size;
  uint intersectable_nodes;  ///< The first light nodes hold what a ray can hit, though no BVH holds it.
  uint analytic_lights;      ///< The first lights are those of the scene's `[[light]]` list.
  uint has_vertex_extras;
  uint root;  ///< A reference to the BVH's top node.
  int glass_bounces;
  uint camera_solids[2];     ///< The halves of the RkSolidList at the camera.
  uint first_optional_node;  ///< The intersectable nodes from here on hold many lights that sampling finds
                             ///< well.
  uint light_count;
  RkFloat3 origin;  ///< The point of the world that is (0, 0, 0) here.
  RkFloat3 centre;  ///< Of the models' bounds.
  uint unused[3];
} RkWorld;

/// Ray counters: pairs of low and high words, many so that threads seldom share one.
#define RK_RAY_COUNTERS 4096

/// Pixels are numbered within a region so that neighbours in number are neighbours in the image.
/// A batch is a run of pixels and a run of samples.
typedef struct {
  int x, y, width, height;
  uint first_pixel, pixels;
  uint first_sample, samples;
} RkBatch;

#ifndef RK_GROUP_LAYERS
#define RK_GROUP_LAYERS 0
#endif

/// A film with layers has these for each pixel, and then RK_GROUP_LAYERS more: those of `light_groups`.
#define RK_LAYER_DIFFUSE 0
#define RK_LAYER_GLOSSY 1
#define RK_LAYER_TRANSMISSION 2
#define RK_LAYER_EMISSION 3
#define RK_COMPONENT_LAYERS 4
#define RK_GROUP_ENVIRONMENT 0u
#define RK_GROUP_OTHER 1u
#define RK_GROUP_BACKGROUND 2u

typedef struct {
  float4 sum;  ///< Premultiplied colour and alpha.
  float luminance_squares;
  float samples;
  float caught_light, caught_unshadowed;  ///< On the shadow catcher.
} RkFilmPixel;

// The threads in a block of every wavefront kernel, and the blocks that should fit a compute unit at once.
#define RK_WAVEFRONT_BLOCK 128
// Fewer have more registers each. A traversal that spills takes up to twice as long.
#define RK_TRACE_BLOCKS(instances) ((instances) ? 9 : 10)
#define RK_BOUNCE_BLOCKS(instances, cutouts) ((instances) ? 8 : (cutouts) ? 9 : 10)
#define RK_SHADE_BLOCKS 4

/// The wavefront's counters for one step of all paths.
typedef struct {
  uint rays, rays_taken, shadows, shadows_taken;
} RkQueueSizes;

/// A path ends after this many collisions inside media.
#define RK_MAX_SCATTERS 1024
