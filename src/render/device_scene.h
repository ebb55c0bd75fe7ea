#pragma once

#include <map>

#include "compute/device.h"
#include "render/deform/moving_emitters.h"

namespace raykiln {

/// A scene in a device's memory: the values of the kernel parameters that RK_SCENE stands for.
class DeviceScene {
 public:
  DeviceScene(compute::Device& device, const Scene& scene, GeometryCache* cache = nullptr);

  /// Whether `update` would need neither new BVHs nor other `defines`.
  bool is_quick_change(const Scene& scene) const;
  /// Uploads what differs from the last scene. Kernels must be bound again afterwards.
  void update(const Scene& scene);

  /// The switches that a program for this scene is compiled with.
  const std::map<std::string, std::string>& defines() const { return defines_; }
  void bind(compute::Kernel& kernel) const;

  /// The point of the world that kernels see as (0, 0, 0).
  dvec3 origin() const { return geometry_->plan.origin; }
  const PackedGeometry& geometry() const { return *geometry_; }
  /// Null if no mesh deforms. An update that is not a quick change makes a new one.
  Deformer* deformer() const { return deformer_.get(); }
  /// Whether a medium scatters, so that a path can take more steps than it has bounces.
  bool scatters() const { return scatters_; }
  bool offers_light_choice() const { return offers_light_choice_; }
  const RkWorld& world() const { return world_; }
  /// As PackedSky::bins.
  const compute::Buffer& sky_bins() const { return *sky_bins_; }
  double build_seconds() const { return build_seconds_; }

  void reset_rays();
  /// Those traced since the reset. Waits for the device.
  uint64_t rays() const;

 private:
  void apply(const Scene& scene, bool everything);
  bool update_geometry(const Scene& scene);
  void update_objects(const Scene& scene, bool new_geometry);
  void update_materials(const Scene& scene);
  void update_sky(const Scene& scene);
  void update_lights(const Scene& scene, bool must_pack);
  void store_lights(const Scene& scene);
  void update_view(const Scene& scene);
  template <class Range>
  void store(BufferPointer& buffer, const Range& items);

  compute::Device& device_;
  GeometryCache own_cache_;
  GeometryCache& cache_;
  Scene scene_;
  std::map<std::string, std::string> defines_;
  double build_seconds_ = 0;

  std::shared_ptr<const PackedGeometry> geometry_;
  PackedObjects placed_;
  std::vector<std::shared_ptr<const ByteImage>> images_;
  bool scatters_ = false;
  bool offers_light_choice_ = false;
  std::vector<vec2> sky_bin_values_;
  RkWorld world_{};

  SceneBuffers buffers_;
  BufferPointer sky_bins_;

  DeformKernels deform_kernels_;
  std::unique_ptr<Deformer> deformer_;
  std::vector<Object> lit_objects_;  ///< What the probabilities of the lights were set by.
  std::unique_ptr<MovingEmitters> moving_emitters_;
};

}  // namespace raykiln
