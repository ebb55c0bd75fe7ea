#include "render/path/schedule.h"

namespace raykiln {
namespace {

/// Threads take pixels until none are left. PoCL hands out blocks in long runs, so a core may get none unless
/// there are many.
constexpr uint32_t threads_per_core = 64;
/// It runs threads as the lanes of a vector, and a lane with no thread never leaves its loops.
constexpr int llvmpipe_block = 16;

class LoopSchedule final : public Schedule {
 public:
  LoopSchedule(ProgramCache& programs, const Defines& defines, StageClock& clock)
      : device_(programs.device()),
        clock_(clock),
        kernel_(programs.get({.resource = "entry/path_loop.cl", .defines = defines, .fast_math = true})
                    ->kernel("trace_paths")),
        taken_(device_.create_buffer(sizeof(uint32_t))) {
    kernel_->set("taken", *taken_);
  }

  void bind(const DeviceScene& scene, const RenderSettings&) override { scene.bind(*kernel_); }

  uint32_t capacity() const override { return 1 << 22; }

  void trace(const RkBatch& batch, const LightCells& cells, const PhotonBuffers& photons,
             const FilmBuffers& film) override {
    cells.bind(*kernel_);
    photons.bind(*kernel_);
    kernel_->set("listed", *film.listed);
    kernel_->set("film", *film.sums);
    kernel_->set("layers", *film.layers);
    clock_.begin("paths");
    if (device_.info().limits_loops) {
      RkBatch one = batch;
      for (one.samples = 1; one.first_sample < batch.first_sample + batch.samples; ++one.first_sample)
        launch(one, batch.pixels, llvmpipe_block);
    } else {
      launch(batch, threads_per_core * device_.info().compute_units, 1);
    }
    clock_.begin(nullptr);
  }

 private:
  void launch(const RkBatch& batch, uint32_t threads, int block) {
    kernel_->set("batch", batch);
    taken_->clear();
    device_.launch(*kernel_, {.threads = {threads, 1, 1}, .block = ivec3(block, 1, 1)});
  }

  compute::Device& device_;
  StageClock& clock_;
  std::unique_ptr<compute::Kernel> kernel_;
  std::unique_ptr<compute::Buffer> taken_;
};

}  // namespace

std::unique_ptr<Schedule> make_loop_schedule(ProgramCache& programs, const Defines& defines,
                                             StageClock& clock) {
  return std::make_unique<LoopSchedule>(programs, defines, clock);
}

}  // namespace raykiln
