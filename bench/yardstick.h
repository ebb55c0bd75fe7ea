#pragma once

#include <array>
#include <vector>

#include "scene/scene.h"

namespace raykiln::bench {

/// One of the ray sets of a peer, with its answers and speed.
struct RaySet {
  std::string name;
  std::vector<vec4> origins, directions;  ///< A direction's w is the ray's reach.
  std::vector<float> distances;           ///< Negative for a miss.
  double mrays_per_second = 0;
};

struct Yardstick {
  RaySet primary, diffuse, shadow;
};

/// Three for each triangle.
std::vector<vec3> world_corners(const Scene& scene);

/// Runs `program` on the scene's triangles, from the scene's camera.
Yardstick run_yardstick(const Path& program, const Scene& scene);

/// The same for a CPU: Embree's single-ray calls, on all cores, with its best BVH.
Yardstick run_embree(const Scene& scene);

}  // namespace raykiln::bench
