#pragma once

#include "render/background_program.h"
#include "render/caustics/photon_buffers.h"
#include "render/caustics/photon_plan.h"

namespace raykiln {

/// Traces the photons of caustics. A map serves a fixed run of sample indices, and depends on scene, size and
/// seed alone (Knaus and Zwicker 2011). Its cells are narrower the later those samples are.
class PhotonMapper {
 public:
  PhotonMapper(compute::Device& device, const DeviceScene& uploaded);

  BackgroundProgram& program() { return program_; }
  /// Whether any light is small enough for photons to help, if there is something to cast its caustics.
  bool has_sources() const { return !PhotonAim(uploaded_.light_sources(), uploaded_.world().radius).empty(); }
  /// Call it after each update of the scene. If it `may_keep_plan`, the last one can serve the first samples.
  void restart(const Scene& scene, bool is_blurred, bool may_keep_plan);
  /// Whether `plan` must come before that sample.
  bool needs_plan(uint32_t sample) const { return fresh_plan_ && (!plan_ || sample >= samples_of_kept_plan); }
  /// `survey` gives the points of pilot paths that use these buffers. Waits for the device.
  void plan(const std::function<std::vector<RkTrainingPoint>(const PhotonBuffers&)>& survey);

  /// Queues about `max_photons` of the map that `sample` needs, and returns how many. 0: it is ready. With
  /// motion blur, the device must have `moment`, the scene at that sample's time.
  uint64_t trace(uint32_t sample, uint64_t max_photons, const Scene* moment = nullptr);
  /// That map, once `trace` has returned 0.
  const PhotonBuffers& buffers() const { return buffers_; }
  /// The first later sample that needs another map, or a plan.
  uint32_t end_of_map(uint32_t sample) const;

 private:
  static constexpr uint32_t samples_of_kept_plan = 4;

  bool is_idle() const { return !plan_ || plan_->is_idle(); }
  uint32_t max_samples_of_map() const;
  uint32_t first_of_map(uint32_t sample) const;
  void forget_map();
  /// Uploads the sources, and the targets where they are in that moment. Returns whether there are any.
  bool aim(const Scene& moment);
  std::vector<RkPhoton> trace_pilots(int round);
  /// `salt` tells it from other maps.
  void describe_map(uint32_t salt, double photons, double cell_pixels);
  void begin_map(uint32_t first_sample);
  compute::Kernel& bound_kernel(const std::string& name);
  void launch(uint32_t first, uint32_t count);

  compute::Device& device_;
  const DeviceScene& uploaded_;
  BackgroundProgram program_;
  PhotonBuffers buffers_;
  BufferPointer table_, light_solids_;

  Scene scene_;
  bool is_blurred_ = false, is_aimed_ = false;
  std::optional<PhotonPlan> plan_, fresh_plan_;  ///< The second has yet to learn.
  double scene_radius_ = 0;
  uint32_t map_sample_ = RK_NONE, photons_done_ = 0;
};

}  // namespace raykiln
