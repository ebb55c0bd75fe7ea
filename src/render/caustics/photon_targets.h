#pragma once

#include "render/device_scene.h"
#include "render/integrator_types.h"

namespace raykiln {

/// The spheres that photons are aimed at: one around all that casts caustics, some around clusters of it, and
/// those that are added as it turns out where photons are needed.
class PhotonTargets {
 public:
  PhotonTargets() = default;
  PhotonTargets(const Scene& scene, const DeviceScene& uploaded);

  bool empty() const { return casters_.empty(); }
  bool has_same_casters(const PhotonTargets& other) const;
  size_t count() const { return 1 + clusters_ + added_.size(); }
  bool is_full() const { return count() == RK_PHOTON_TARGETS; }
  void add(vec4 sphere) { added_.push_back(sphere); }
  /// As centres and radii, where the objects are in this moment of the scene.
  std::vector<vec4> spheres(const Scene& scene, const DeviceScene& uploaded) const;

 private:
  struct Caster {
    uint32_t object, slot;
    Box box;
    uint32_t cluster = 0;
  };

  void cluster();

  std::vector<Caster> casters_;
  uint32_t clusters_ = 1;
  std::vector<vec4> added_;
};

}  // namespace raykiln
