#pragma once

#include "render/upload/packed_objects.h"

namespace raykiln {

/// Everything that next-event estimation can pick, with the probabilities of picking it.
struct PackedLights {
  std::vector<RkLight> lights;
  std::vector<float> cdfs;      ///< As RkScene::light_cdfs.
  std::vector<uint32_t> links;  ///< As RkScene::light_links.
  uint32_t groups = 0, table_size = 0, intersectable_count = 0, analytic_count = 0;
  bool offers_choice = false;  ///< Whether a table learned for one place could beat the scene's.
};

/// Also sets each object's `first_emitter`. `sky_bins` are PackedSky::bins.
PackedLights pack_lights(const Scene& scene, dvec3 origin, std::span<const vec2> sky_bins,
                         PackedObjects& objects);

}  // namespace raykiln
