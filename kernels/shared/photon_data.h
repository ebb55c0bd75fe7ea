#pragma once

/// Photons are aimed at so many spheres. The first holds every caster, and stands for no aim at all where
/// the light is not distant.
#define RK_PHOTON_TARGETS 24

/// How one entry of the light table emits photons.
typedef struct {
  float rate;  ///< Its probability over its strength; 0 if it emits none.
  float target_cdf[RK_PHOTON_TARGETS + 1];
} RkPhotonSource;

/// Blocks that grow with their distance from a centre.
typedef struct RK_ALIGNED {
  RkFloat3 centre;
  float scale;      ///< The smallest blocks in a unit of length.
  RkFloat3 offset;  ///< Of the centre, in those blocks.
  float size_per_distance;
} RkPhotonGrid;

/// The photons that serve a run of samples.
typedef struct RK_ALIGNED {
  /// Paths that have met a matte surface read the coarse grid, since its blur does not show in the image.
  RkPhotonGrid fine, coarse;
  RkFloat3 axis_weights;  ///< From 1 to 2. They move the seams between the ways that cells face.
  float near_size;        ///< The largest block near a grid's centre, from 1 to 2.
  uint side;              ///< The root of the number of photons, a multiple of 8; 0 if there are none.
  uint cell_mask;
  uint index_mask;  ///< Random bits, which keep the order of photons from mattering.
  float flux_unit;
  float per_sample;    ///< The photons that count against one camera path in multiple importance sampling.
  float scene_radius;  ///< Of a sphere around the middle of the first target that holds all that can block.
  uint seed;
  uint drops_caustics;
  uint samples;  ///< That it serves, a power of two up to 16.
  uint unused[3];
} RkPhotonMap;

typedef struct RK_ALIGNED {
  RkFloat3 position;  ///< A little short of where it landed, so that a shadow ray can reach it.
  uint direction;     ///< Towards where it came from.
  uint color;         ///< Three times 10 bits, of which the largest is all ones.
  float flux;         ///< Of that channel; 0 if it landed nowhere.
  float density;      ///< Photons for each unit of area and solid angle, for multiple importance sampling.
  uint history;  ///< From the lowest bits up: 8 of bounces, 8 of events at glass, 5 of target, and source.
} RkPhoton;

/// A block of the grid is so many cells wide.
#define RK_CELLS_PER_BLOCK 4.0f
