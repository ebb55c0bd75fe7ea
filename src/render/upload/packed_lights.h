#pragma once

#include "render/upload/packed_objects.h"

namespace raykiln {

/// Everything that next-event estimation can pick, with the chances of picking it.
struct PackedLights {
  std::vector<RkLight> lights;  ///< Never empty.
  std::vector<float> sums;
  std::vector<float> emitter_densities;  ///< By area, for every triangle of each object that glows.
  uint32_t shaped_count = 0, plain_count = 0;
  float environment_chance = 0;
};

/// Also sets each object's `first_emitter`. `sky_luminance` is the mean of the environment's map.
PackedLights pack_lights(const Scene& scene, dvec3 origin, float sky_luminance, PackedObjects& objects);

}  // namespace raykiln
