#pragma once

#define RK_GUIDE_LOBES 4

/// What a cell has learned about the light that arrives there.
typedef struct RK_ALIGNED {
  /// At a point p, a lobe's axis is along xyz - w * p, so that it follows a window or a bright spot.
  float4 axes[RK_GUIDE_LOBES];
  float sharpness[RK_GUIDE_LOBES];
  float shares[RK_GUIDE_LOBES];  ///< The BSDF samples the rest.
  float brightness;              ///< The luminance that a white surface would have.
  float dark_level;              ///< Pixels darker than this count as this bright.
  float bounce_worth,
      shadow_worth;    ///< Times a ray's relative contribution, its probability in the roulette.
  float min_survival;  ///< Higher where few samples have found light.
  uint unused[3];      ///< With these, it fills one line of a cache.
} RkPathGuide;

/// One bounce of a training path.
typedef struct RK_ALIGNED {
  RkFloat3 position;
  uint direction;
  float value;  ///< The light that it found, times the BSDF of a white surface.
  float bsdf_density;
  float weight;  ///< In a slot: the sum of all the values over their densities that it stands for.
  uint unused;
} RkGuideSample;

/// A cell keeps so many samples, each drawn by weight from those that were sent to its slot.
#define RK_GUIDE_SLOTS 256u

/// A cell's reservoirs are one for each slot, then this one: its tag counts bounces, and its sum is of direct
/// light, whose samples its winner counts.
#define RK_CELL_TOTALS RK_GUIDE_SLOTS
#define RK_RESERVOIRS_PER_CELL (RK_GUIDE_SLOTS + 1u)

/// The sums of the paths' squared relative values are spread over so many reservoirs, whose tags count them.
#define RK_VARIANCE_SUMS 64u
