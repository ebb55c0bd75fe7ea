#pragma once

#include "render/background_program.h"
#include "render/path/schedule.h"

namespace raykiln {

/// Learns, for each part of the scene, which lights it sees and where its other light comes from. An
/// iteration serves a fixed range of sample indices, and depends on scene, size and seed alone, so images
/// stay repeatable.
class LightTrainer {
 public:
  LightTrainer(compute::Device& device, const DeviceScene& scene);

  BackgroundProgram& program() { return program_; }
  BackgroundProgram& fitting_program() { return fitting_; }
  /// Forgets all iterations. Call it after each update of the scene.
  void restart(const Scene& scene);
  /// The points of a few paths, RK_TRAINING_POINTS for each. Waits for the device.
  std::vector<RkTrainingPoint> survey(const PhotonBuffers& photons);

  /// The first sample of the earliest unfinished iteration that `sample` needs. Each learns from the one
  /// before.
  std::optional<uint32_t> due_for(uint32_t sample) const;
  /// Queues about `max_paths` of that iteration, and returns how many.
  uint64_t train(uint64_t max_paths, const PhotonBuffers& photons);
  /// The cells for that sample, once nothing is due.
  const LightCells& cells_for(uint32_t sample) const;
  /// The first later sample that needs another iteration.
  uint32_t end_of_iteration(uint32_t sample) const;

 private:
  struct Iteration {
    uint32_t first_sample = 0;
    uint32_t pilots = 0, paths = 0;
    LightCells cells;
  };
  /// What the unfinished iteration has so far.
  struct Progress {
    uint32_t paths = 0;  ///< With the pilots.
    uint32_t chunk_begin = 0;
    size_t rounds = 0;
    float unit = 1;
    BufferPointer points, tallies, reservoirs, variances, samples, kept;
  };

  size_t iteration_of(uint32_t sample) const;
  uint32_t end_of_round(size_t round) const;
  /// With no `nodes`, they are pilots.
  void trace_paths(uint32_t first, uint32_t place, uint32_t count, const LightCells& sampled,
                   const PhotonBuffers& photons, const compute::Buffer* nodes);
  void make_room_for_points(uint32_t paths);
  void divide_into_cells();
  void keep_samples();
  void fit_cells();

  compute::Device& device_;
  const DeviceScene& scene_;
  BackgroundProgram program_, fitting_;
  std::vector<Iteration> iterations_;  ///< The first has no paths, and no cells.
  size_t finished_ = 1;
  uint32_t table_size_ = 0;
  Progress progress_;
};

}  // namespace raykiln
