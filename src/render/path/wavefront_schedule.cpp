#include <algorithm>
#include <future>

#include "render/path/queue_tracer.h"

namespace raykiln {
namespace {

using compute::Buffer;
using compute::Kernel;

/// Enough to make the tail of each launch, when most warps have run dry, a small part of it.
constexpr size_t paths_per_compute_unit = 1 << 16;
constexpr size_t bytes_per_path = 196;
/// Long paths are rare, so the host asks whether any are left, but seldom, since it must wait to know.
constexpr int steps_between_checks = 16;

struct PathQueue {
  std::unique_ptr<Buffer> origins, directions, throughputs, media, cells;
};

class WavefrontSchedule final : public Schedule {
 public:
  WavefrontSchedule(compute::Device& device, const Defines& defines, StageClock& clock)
      : device_(device),
        clock_(clock),
        has_instances_(defines.at("RK_HAS_INSTANCES") == "1"),
        has_media_(defines.at("RK_HAS_MEDIA") == "1") {
    auto tracer = std::async(std::launch::async, [&] { return QueueTracer(device, defines); });
    auto by_pixel = std::async(std::launch::async, [&] {
      return device.build(wavefront_source("entry/wavefront_camera.cl", defines, RK_TRACE_BLOCKS));
    });
    shade_ =
        device.build(wavefront_source("entry/wavefront_shade.cl", defines, RK_SHADE_BLOCKS))->kernel("shade");
    const auto program = by_pixel.get();
    trace_camera_ = program->kernel("trace_camera");
    add_to_film_ = program->kernel("add_to_film");
    tracer_.emplace(tracer.get());
  }

  void bind(const DeviceScene& scene, const RenderSettings& settings) override {
    for (Kernel* kernel : {trace_camera_.get(), tracer_->bounces.get(), tracer_->shadows.get(), shade_.get()})
      scene.bind(*kernel);
    last_step_ = settings.bounces + (scene.scatters() ? RK_MAX_SCATTERS : 0);
    const size_t bytes = (last_step_ + 2) * sizeof(RkQueueSizes);
    if (!sizes_ || sizes_->bytes() != bytes) sizes_ = device_.create_buffer(bytes);
    for (Kernel* kernel : {tracer_->bounces.get(), tracer_->shadows.get(), shade_.get()})
      kernel->set("sizes", *sizes_);
  }

  uint32_t capacity() const override {
    const compute::DeviceInfo& info = device_.info();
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
      if (step > 0 && step % steps_between_checks == 0 && rays_waiting(step) == 0) break;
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
    const PathQueue &now = queues_[step % 2], &next = queues_[1 - step % 2];
    if (step > 0) {
      tracer_->bounces->set("origins", *now.origins);
      tracer_->bounces->set("directions", *now.directions);
      launch_step("bounce rays", *tracer_->bounces, step, paths);
    }
    shade_->set("origins", *now.origins);
    shade_->set("directions", *now.directions);
    shade_->set("throughputs", *now.throughputs);
    shade_->set("media", *now.media);
    shade_->set("last_cells", *now.cells);
    shade_->set("next_origins", *next.origins);
    shade_->set("next_directions", *next.directions);
    shade_->set("next_throughputs", *next.throughputs);
    shade_->set("next_media", *next.media);
    shade_->set("next_cells", *next.cells);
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

  /// The queues grow with the batches, so that a small picture takes little memory.
  void reserve(uint32_t paths) {
    if (paths <= reserved_) return;
    reserved_ = std::max(paths, std::min(2 * reserved_, capacity()));
    const auto renew = [&](std::unique_ptr<Buffer>& buffer, size_t item_bytes) -> const Buffer& {
      buffer.reset();
      buffer = device_.create_buffer(reserved_ * item_bytes);
      return *buffer;
    };
    for (PathQueue& queue : queues_) {
      for (auto* buffer : {&queue.origins, &queue.directions, &queue.throughputs})
        renew(*buffer, sizeof(vec4));
      renew(queue.cells, sizeof(uint32_t));
      renew(queue.media, has_media_ ? sizeof(uint32_t) : 0);
    }
    renew(hits_, sizeof(vec4));
    renew(hit_instances_, has_instances_ ? sizeof(uint32_t) : 0);
    for (Kernel* kernel : {trace_camera_.get(), tracer_->bounces.get(), shade_.get()}) {
      kernel->set("hits", *hits_);
      kernel->set("hit_instances", *hit_instances_);
    }
    for (auto* buffer : {&shadow_origins_, &shadow_directions_, &shadow_lights_, &sums_})
      renew(*buffer, sizeof(vec4));
    for (Kernel* kernel : {tracer_->shadows.get(), shade_.get()}) {
      kernel->set("shadow_origins", *shadow_origins_);
      kernel->set("shadow_directions", *shadow_directions_);
      kernel->set("shadow_lights", *shadow_lights_);
      kernel->set("sums", *sums_);
    }
    add_to_film_->set("sums", *sums_);
  }

  compute::Device& device_;
  StageClock& clock_;
  bool has_instances_, has_media_;
  std::optional<QueueTracer> tracer_;
  std::unique_ptr<Kernel> trace_camera_, shade_, add_to_film_;
  int last_step_ = 0;

  uint32_t reserved_ = 0;
  std::array<PathQueue, 2> queues_;
  std::unique_ptr<Buffer> sizes_, hits_, hit_instances_, shadow_origins_, shadow_directions_, shadow_lights_,
      sums_;
};

}  // namespace

std::unique_ptr<Schedule> make_wavefront_schedule(compute::Device& device, const Defines& defines,
                                                  StageClock& clock) {
  return std::make_unique<WavefrontSchedule>(device, defines, clock);
}

}  // namespace raykiln
