#pragma once

#include "render/upload/packed_objects.h"

namespace raykiln {

/// A group of lights, or a bin of the environment.
struct LightSource {
  uint32_t entry = 0;   ///< Of the light table.
  double strength = 0;  ///< Irradiance if it is distant, and otherwise power.
  double radiance = 0;  ///< The highest in it; infinite for a light of no size.
  bool is_distant = false, is_sky = false;
};

/// Everything that next-event estimation can pick, with the probabilities of picking it.
struct PackedLights {
  std::vector<RkLight> lights;
  std::vector<RkLightNode> nodes;
  std::vector<float> table, profiles;
  std::vector<uint32_t> links;       ///< As RkScene::light_links.
  std::vector<LightSource> sources;  ///< The groups, then the bins.
  uint32_t groups = 0, intersectable_nodes = 0, first_optional_node = 0, analytic_count = 0;
};

/// Also sets each object's `first_emitter`. `sky_bins` are PackedSky::bins.
PackedLights pack_lights(const Scene& scene, dvec3 origin, std::span<const vec2> sky_bins,
                         PackedObjects& objects);

}  // namespace raykiln
