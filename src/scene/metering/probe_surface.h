#pragma once

#include <random>

#include "scene/metering/probe_tracer.h"
#include "scene/scene.h"

namespace raykiln {

/// The standard defines its engines' numbers, but not its distributions'.
class ProbeRandom {
 public:
  explicit ProbeRandom(uint32_t seed) : engine_((seed + 1) * 0x9e3779b9u) {}

  /// From 0 up to 1.
  double next() { return double(engine_() - 1) / std::minstd_rand::max(); }
  dvec3 on_sphere();

 private:
  std::minstd_rand engine_;
};

/// A point of a triangle, in shades of grey.
struct ProbeSurface {
  dvec3 position;
  dvec3 normal;  ///< On the side that was hit.
  uint32_t material;
  double color, emission;  ///< Luminances.
};

ProbeSurface probe_surface(const Scene& scene, const ProbeHit& hit);

inline uint32_t material_at(const Scene& scene, const ProbeHit& hit) {
  const Object& object = scene.objects[hit.object];
  return object.materials[object.mesh->slot_of(hit.triangle)];
}

/// Its normal on the front, as long as its area.
dvec3 triangle_area_vector(const Object& object, uint32_t triangle);

}  // namespace raykiln
