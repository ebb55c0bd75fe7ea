#pragma once

#include "render/background_program.h"
#include "render/caustics/photon_aim.h"
#include "render/caustics/photon_buffers.h"
#include "render/caustics/photon_targets.h"

namespace raykiln {

/// Traces the photons of caustics. A map serves a fixed run of sample indices, and depends on scene, size and
/// seed alone (Knaus and Zwicker 2011). Its cells are narrower the later those samples are.
class PhotonMapper {
 public:
  PhotonMapper(compute::Device& device, const DeviceScene& uploaded);

  BackgroundProgram& program() { return program_; }
  /// Forgets the plan and the map. Call it after each update of the scene.
  void restart(const Scene& scene, bool is_blurred);
  /// Whether any light is small enough for photons to help, if there is something to cast its caustics.
  bool has_sources() const { return !PhotonAim(uploaded_.light_sources(), uploaded_.world().radius).empty(); }
  /// Whether `plan` must come next.
  bool needs_plan() const { return needs_plan_; }
  /// Decides from pilot photons how many to trace, if any, and where. `points` are those of pilot paths.
  void plan(std::span<const RkTrainingPoint> points);

  /// Queues about `max_photons` of the map that `sample` needs, and returns how many. 0: it is ready. With
  /// motion blur, the device must have `moment`, the scene at that sample's time.
  uint64_t trace(uint32_t sample, uint64_t max_photons, const Scene* moment = nullptr);
  /// That map, once `trace` has returned 0. Before `plan`, one with no photons.
  const PhotonBuffers& buffers() const { return buffers_; }
  /// The first later sample that needs another map.
  uint32_t end_of_map(uint32_t sample) const;

 private:
  std::vector<PilotPhoton> trace_pilots(int round);
  /// Returns whether it found any.
  bool add_targets(std::span<const PilotPhoton> pilots, bool is_noisy);
  /// Of maps and cells, for that CausticNoise::of_photons.
  void choose_size(double variance);
  uint32_t first_of_map(uint32_t sample) const;
  /// Aims at where things are in that moment. Returns whether there is anything to aim.
  bool follow(const Scene& moment);
  void aim(const PhotonAim& aim, const Scene& moment);
  /// `salt` tells it from other maps.
  void begin_map(uint32_t salt, double photons, double cell_pixels);
  void launch(uint32_t first, uint32_t count);

  compute::Device& device_;
  const DeviceScene& uploaded_;
  BackgroundProgram program_;
  PhotonBuffers buffers_;
  BufferPointer table_;

  Scene scene_;
  bool is_blurred_ = false, needs_plan_ = false;
  PhotonTargets targets_;
  PhotonAim aim_;
  size_t planned_lights_ = 0;
  std::optional<ViewSurvey> view_;
  double photons_per_sample_ = 0, cell_pixels_ = 0, typical_flux_ = 0, scene_radius_ = 0;
  uint32_t max_samples_per_map_ = 1;

  uint32_t map_sample_ = RK_NONE, photons_done_ = 0;
};

}  // namespace raykiln
