#pragma once

#include <future>

#include "render/path/schedule.h"

namespace raykiln {

/// Learns which lights, and which parts of the sky, each part of the scene sees. A training iteration serves
/// a fixed range of sample indices, and depends on scene, size and seed alone, so images stay repeatable.
class LightTrainer {
 public:
  LightTrainer(compute::Device& device, const DeviceScene& scene) : device_(device), scene_(scene) {}

  /// Forgets all iterations. Call it after each update of the scene.
  void restart(const Scene& scene, const Defines& defines);
  /// Otherwise the first iteration has its kernels compiled in the background.
  void compile_ahead(const Defines& defines);
  /// Queues about `max_paths` of the iteration that `sample` needs, and returns how many. 0: it is ready.
  uint64_t train(uint32_t sample, uint64_t max_paths);
  /// The cells for that sample, once `train` has returned 0.
  const LightCells& cells_for(uint32_t sample) const;
  /// The first later sample that needs another iteration.
  uint32_t end_of_iteration(uint32_t sample) const;

 private:
  struct Iteration {
    uint32_t first_sample = 0;
    uint32_t paths = 0, paths_done = 0;
    std::unique_ptr<compute::Buffer> scratch;  ///< The visited points, and then the tallies.
    LightCells cells;
  };

  size_t iteration_of(uint32_t sample) const;
  /// Compiles in the background, and waits only briefly, so that a window keeps responding.
  bool has_kernels();
  void take_kernels(const compute::Program& program);
  void trace_paths(const Iteration& iteration, uint32_t paths, bool tallies);
  void divide_into_cells(Iteration& iteration);
  void write_tables(Iteration& iteration);

  compute::Device& device_;
  const DeviceScene& scene_;
  Defines defines_;
  std::future<ProgramCache::ProgramPointer> program_;
  std::unique_ptr<compute::Kernel> trace_paths_, write_tables_;
  std::vector<Iteration> iterations_;  ///< The first has no paths, and no cells.
};

}  // namespace raykiln
