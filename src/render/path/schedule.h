#pragma once

#include "render/caustics/photon_buffers.h"
#include "render/device_scene.h"
#include "render/stage_clock.h"

namespace raykiln {

/// For kernels that use rk_padded_id. PoCL compiles again for each size of block, and for grids on either
/// side of 65,535 threads.
inline compute::LaunchShape padded_shape(uint32_t items) {
  return {.threads = {std::max(items, 65536u), 1, 1}, .block = ivec3(32, 1, 1)};
}

/// The values of the kernel parameters that RK_CELLS stands for.
struct LightCells {
  uint32_t count = 0;
  std::unique_ptr<compute::Buffer> nodes, tables, guides;

  void bind(compute::Kernel& kernel) const {
    kernel.set("cell_count", count);
    kernel.set("cell_nodes", *nodes);
    kernel.set("cell_tables", *tables);
    kernel.set("cell_guides", *guides);
  }
};

/// Where a batch's samples go. See kernels/integrator/film.h for `listed`.
struct FilmBuffers {
  std::unique_ptr<compute::Buffer> listed, sums, layers;
};

/// One way to drive kernels/integrator/path.h. Every schedule gives the same samples.
class Schedule {
 public:
  virtual ~Schedule() = default;

  /// Call it after every update of the scene.
  virtual void bind(const DeviceScene& scene, const RenderSettings& settings) = 0;
  /// The most paths in one batch.
  virtual uint32_t capacity() const = 0;
  /// Queues the batch, and the adding of its samples to the film.
  virtual void trace(const RkBatch& batch, const LightCells& cells, const PhotonBuffers& photons,
                     const FilmBuffers& film) = 0;
};

/// A thread follows a bundle of paths to their ends. Best on CPUs.
std::unique_ptr<Schedule> make_loop_schedule(ProgramCache& programs, const Defines& defines,
                                             StageClock& clock);

/// All paths take each step together, through queues. Best on GPUs.
std::unique_ptr<Schedule> make_wavefront_schedule(ProgramCache& programs, const Defines& defines,
                                                  StageClock& clock);

}  // namespace raykiln
