#include <algorithm>
#include <future>

#include "render/path/queue_tracer.h"
#include "render/path/state_queue.h"

namespace raykiln {
namespace {

using compute::Buffer;
using compute::Kernel;

/// Enough to make the tail of each launch, when most warps have run dry, a small part of it.
constexpr size_t paths_per_compute_unit = 1 << 16;
/// Long paths are rare, so the host asks whether any are left, but seldom, since it must wait to know.
constexpr int steps_between_checks = 16;
/// So many empty steps cost less than that wait.
constexpr int min_steps_to_save = 32;

class WavefrontSchedule final : public Schedule {
 public:
  WavefrontSchedule(ProgramCache& programs, const Defines& defines, StageClock& clock)
      : device_(programs.device()),
        clock_(clock),
        instance_bytes_(defines.at("RK_HAS_INSTANCES") == "1" ? sizeof(uint32_t) : 0),
        paths_{StateQueue::of_paths(defines), StateQueue::of_paths(defines)},
        shadows_(StateQueue::of_shadows(defines)) {
    auto tracer = std::async(std::launch::async, [&] { return QueueTracer(programs, defines); });
    auto by_pixel = std::async(std::launch::async, [&] {
      return programs.get(wavefront_source("entry/wavefront_camera.cl", defines, RK_TRACE_BLOCKS));
    });
    shade_ =
        programs.get(wavefront_source("entry/wavefront_shade.cl", defines, RK_SHADE_BLOCKS))->kernel("shade");
    const auto program = by_pixel.get();
    trace_camera_ = program->kernel("trace_camera");
    add_to_film_ = program->kernel("add_to_film");
    tracer_.emplace(tracer.get());
  }

  void bind(const DeviceScene& scene, const RenderSettings& settings) override {
    for (Kernel* kernel : {trace_camera_.get(), tracer_->bounces.get(), tracer_->shadows.get(), shade_.get()})
      scene.bind(*kernel);
    last_step_ = settings.bounces + scene.world().glass_bounces + (scene.scatters() ? RK_MAX_SCATTERS : 0);
    const size_t bytes = (last_step_ + 2) * sizeof(RkQueueSizes);
    if (!sizes_ || sizes_->bytes() != bytes) sizes_ = device_.create_buffer(bytes);
    for (Kernel* kernel : {tracer_->bounces.get(), tracer_->shadows.get(), shade_.get()})
      kernel->set("sizes", *sizes_);
  }

  uint32_t capacity() const override {
    const compute::DeviceInfo& info = device_.info();
    // A path has a place in both queues, a shadow ray, a hit and a sum.
    const size_t bytes_per_path =
        2 * paths_[0].item_bytes() + shadows_.item_bytes() + instance_bytes_ + 2 * sizeof(vec4);
    return std::min(info.compute_units * paths_per_compute_unit, info.memory_bytes / 8 / bytes_per_path);
  }

  void trace(const RkBatch& batch, const LightCells& cells, const Buffer& listed,
             const Buffer& film) override {
    const uint32_t paths = batch.pixels * batch.samples;
    reserve(paths);
    sizes_->clear();
    cells.bind(*shade_);
    for (Kernel* kernel : {trace_camera_.get(), shade_.get(), add_to_film_.get()})
      kernel->set("batch", batch);
    for (Kernel* kernel : {trace_camera_.get(), shade_.get()}) kernel->set("listed", listed);
    clock_.begin("camera rays");
    device_.launch(*trace_camera_, one_thread_each(paths));
    for (int step = 0; step <= last_step_; ++step) {
      if (step > 0 && step % steps_between_checks == 0 && last_step_ - step > min_steps_to_save &&
          rays_waiting(step) == 0)
        break;
      take_step(step, paths);
    }
    add_to_film_->set("film", film);
    clock_.begin("film");
    device_.launch(*add_to_film_, one_thread_each(batch.pixels));
    clock_.begin(nullptr);
  }

 private:
  static compute::LaunchShape one_thread_each(uint32_t items) {
    return {.threads = {items, 1, 1}, .block = ivec3(wavefront_block, 1, 1)};
  }

  void take_step(int step, uint32_t paths) {
    const StateQueue &now = paths_[step % 2], &next = paths_[1 - step % 2];
    if (step > 0) {
      now.bind_input(*tracer_->bounces);
      launch_step("bounce rays", *tracer_->bounces, step, paths);
    }
    now.bind_input(*shade_);
    next.bind_output(*shade_);
    launch_step("shading", *shade_, step, paths);
    // The last step samples no light, unless it is the shadow catcher's first.
    if (step < last_step_ || step == 0) launch_step("shadow rays", *tracer_->shadows, step, paths);
  }

  void launch_step(const char* stage, Kernel& kernel, int step, uint32_t paths) {
    clock_.begin(stage);
    kernel.set("step", step);
    device_.launch(kernel, persistent_shape(kernel, paths));
  }

  uint32_t rays_waiting(int step) const {
    RkQueueSizes sizes{};
    sizes_->read_bytes(std::as_writable_bytes(std::span(&sizes, 1)), step * sizeof(sizes));
    return sizes.rays;
  }

  /// The queues grow with the batches, so that a small image takes little memory.
  void reserve(uint32_t paths) {
    if (paths <= reserved_) return;
    reserved_ = std::max(paths, std::min(2 * reserved_, capacity()));
    for (StateQueue* queue : {&paths_[0], &paths_[1], &shadows_}) queue->resize(device_, reserved_);
    shadows_.bind_output(*shade_);
    shadows_.bind_input(*tracer_->shadows);
    const auto renew = [&](BufferPointer& buffer, size_t item_bytes) {
      buffer.reset();
      buffer = device_.create_buffer(reserved_ * item_bytes);
    };
    renew(hits_, sizeof(vec4));
    renew(hit_instances_, instance_bytes_);
    renew(sums_, sizeof(vec4));
    for (Kernel* kernel : {trace_camera_.get(), tracer_->bounces.get(), shade_.get()}) {
      kernel->set("hits", *hits_);
      kernel->set("hit_instances", *hit_instances_);
    }
    for (Kernel* kernel : {tracer_->shadows.get(), shade_.get(), add_to_film_.get()})
      kernel->set("sums", *sums_);
  }

  compute::Device& device_;
  StageClock& clock_;
  size_t instance_bytes_;
  std::array<StateQueue, 2> paths_;
  StateQueue shadows_;
  std::optional<QueueTracer> tracer_;
  std::unique_ptr<Kernel> trace_camera_, shade_, add_to_film_;
  int last_step_ = 0;

  uint32_t reserved_ = 0;
  BufferPointer sizes_, hits_, hit_instances_, sums_;
};

}  // namespace

std::unique_ptr<Schedule> make_wavefront_schedule(ProgramCache& programs, const Defines& defines,
                                                  StageClock& clock) {
  return std::make_unique<WavefrontSchedule>(programs, defines, clock);
}

}  // namespace raykiln
