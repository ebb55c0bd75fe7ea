#include "render/path/schedule.h"

namespace raykiln {
namespace {

class LoopSchedule final : public Schedule {
 public:
  LoopSchedule(compute::Device& device, const Defines& defines, StageClock& clock)
      : device_(device),
        clock_(clock),
        kernel_(device.build({.resource = "entry/path_loop.cl", .defines = defines, .fast_math = true})
                    ->kernel("trace_paths")) {}

  void bind(const DeviceScene& scene, const RenderSettings&) override { scene.bind(*kernel_); }

  uint32_t capacity() const override { return 1 << 22; }

  void trace(const RkBatch& batch, const LightCells& cells, const compute::Buffer& listed,
             const compute::Buffer& film) override {
    cells.bind(*kernel_);
    kernel_->set("batch", batch);
    kernel_->set("listed", listed);
    kernel_->set("film", film);
    clock_.begin("paths");
    // PoCL compiles again for each size of work-group, and for grids on either side of 65,535 threads.
    device_.launch(*kernel_, {.threads = {std::max(batch.pixels, 65536u), 1, 1}, .block = ivec3(32, 1, 1)});
    clock_.begin(nullptr);
  }

 private:
  compute::Device& device_;
  StageClock& clock_;
  std::unique_ptr<compute::Kernel> kernel_;
};

}  // namespace

std::unique_ptr<Schedule> make_loop_schedule(compute::Device& device, const Defines& defines,
                                             StageClock& clock) {
  return std::make_unique<LoopSchedule>(device, defines, clock);
}

}  // namespace raykiln
