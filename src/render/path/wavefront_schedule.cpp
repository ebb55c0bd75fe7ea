#include <algorithm>
#include <climits>
#include <future>

#include "render/feature_switches.h"
#include "render/path/queue_tracer.h"
#include "render/path/state_queue.h"
#include "render/upload/packed_shaders.h"

namespace raykiln {
namespace {

using compute::Buffer;
using compute::Kernel;

/// Enough to make the tail of each launch, when most warps have run dry, a small part of it.
constexpr size_t paths_per_compute_unit = 1 << 17;
/// Long paths are rare, so the host asks whether any are left, but seldom, since it must wait to know.
constexpr int steps_between_checks = 16;
/// So many empty steps cost less than that wait.
constexpr int min_steps_to_save = 32;
/// Fewer would leave most of any GPU idle.
constexpr size_t min_paths = 1 << 15;
/// So many steps after the last bounce, only paths that are trapped in glass are left.
constexpr int steps_before_finishing = 2;

/// Those that the scene does not need are null.
void set_in_each(std::initializer_list<Kernel*> kernels, const char* name, const auto& value) {
  for (Kernel* kernel : kernels)
    if (kernel) kernel->set(name, value);
}

class WavefrontSchedule final : public Schedule {
 public:
  WavefrontSchedule(ProgramCache& programs, const Defines& defines, StageClock& clock)
      : device_(programs.device()),
        clock_(clock),
        instance_bytes_(defines.at("RK_HAS_INSTANCES") == "1" ? sizeof(uint32_t) : 0),
        backdrop_bytes_(defines.at("RK_HAS_BACKDROP") == "1" ? sizeof(vec2) : 0),
        shaded_bytes_(has_shaders(defines) ? sizeof(RkShaded) : 0),
        layer_bytes_(film_layers(defines) * sizeof(vec4)),
        paths_{StateQueue::of_paths(defines), StateQueue::of_paths(defines)},
        shadows_(StateQueue::of_shadows(defines)) {
    auto tracer = std::async(std::launch::async, [&] { return QueueTracer(programs, defines); });
    auto by_pixel = std::async(std::launch::async, [&] {
      return programs.get(
          wavefront_source("entry/wavefront_camera.cl", without_shaders(defines), WavefrontStage::camera));
    });
    auto shaders = std::async(has_shaders(defines) ? std::launch::async : std::launch::deferred, [&] {
      return programs.get(
          {.resource = "entry/wavefront_shaders.cl", .defines = without_layers(defines), .fast_math = true});
    });
    // The finishing kernel would hold the shaders, and is slow to compile.
    const bool finishes = has_glass(defines) && !has_shaders(defines);
    auto finisher = std::async(finishes ? std::launch::async : std::launch::deferred, [&] {
      return programs.get({.resource = "entry/wavefront_finish.cl", .defines = defines, .fast_math = true});
    });
    Defines without_code = defines;
    without_code.erase(shader_header);
    shade_ =
        programs.get(wavefront_source("entry/wavefront_shade.cl", without_code, WavefrontStage::shading))
            ->kernel("shade");
    const auto program = by_pixel.get();
    trace_camera_ = program->kernel("trace_camera");
    add_to_film_ = program->kernel("add_to_film");
    tracer_.emplace(tracer.get());
    if (has_shaders(defines)) run_shaders_ = shaders.get()->kernel("run_shaders");
    if (finishes) finish_ = finisher.get()->kernel("finish_paths");
  }

  void bind(const DeviceScene& scene, const RenderSettings& settings) override {
    for (Kernel* kernel : {trace_camera_.get(), tracer_->bounces.get(), tracer_->shadows.get(), shade_.get(),
                           run_shaders_.get(), finish_.get()})
      if (kernel) scene.bind(*kernel);
    last_step_ = settings.bounces + scene.world().glass_bounces + (scene.scatters() ? RK_MAX_SCATTERS : 0);
    finishing_step_ = finish_ && !scene.scatters() ? settings.bounces + steps_before_finishing : INT_MAX;
    // The rest is for the film, photons, the denoiser and later edits.
    if (reserved_ == 0) queue_bytes_ = device_.free_bytes() / 4;
    const size_t bytes = (last_step_ + 2) * sizeof(RkQueueSizes);
    if (!sizes_ || sizes_->bytes() != bytes) sizes_ = device_.create_buffer(bytes);
    set_in_each({tracer_->bounces.get(), tracer_->shadows.get(), shade_.get(), run_shaders_.get()}, "sizes",
                *sizes_);
  }

  uint32_t capacity() const override {
    // A path has a place in both queues, a hit, and up to two shadow rays with their sums.
    const size_t bytes_per_path = 2 * paths_[0].item_bytes() + 2 * shadows_.item_bytes() + instance_bytes_ +
                                  3 * sizeof(vec4) + backdrop_bytes_ + shaded_bytes_ + 2 * layer_bytes_;
    return std::min(device_.info().compute_units * paths_per_compute_unit,
                    std::max(queue_bytes_ / bytes_per_path, min_paths));
  }

  void trace(const RkBatch& batch, const LightCells& cells, const PhotonBuffers& photons,
             const FilmBuffers& film) override {
    const Buffer& listed = *film.listed;
    const uint32_t paths = batch.pixels * batch.samples;
    const bool has_photons = photons.map.side != 0;
    reserve(paths, has_photons ? 2 : 1);
    sizes_->clear();
    for (Kernel* kernel : {shade_.get(), finish_.get()}) {
      if (!kernel) continue;
      cells.bind(*kernel);
      photons.bind(*kernel);
    }
    set_in_each({trace_camera_.get(), shade_.get(), add_to_film_.get(), run_shaders_.get()}, "batch", batch);
    set_in_each({trace_camera_.get(), shade_.get(), run_shaders_.get()}, "listed", listed);
    clock_.begin("camera rays");
    device_.launch(*trace_camera_, one_thread_each(paths));
    for (int step = 0; step <= last_step_; ++step) {
      if (step > 0 && step % steps_between_checks == 0 && last_step_ - step > min_steps_to_save &&
          rays_waiting(step) == 0)
        break;
      if (step == finishing_step_) {
        finish_paths(step, batch, listed);
        break;
      }
      take_step(step, paths);
    }
    add_to_film_->set("has_photons", int(has_photons));
    add_to_film_->set("film", *film.sums);
    add_to_film_->set("layers", *film.layers);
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
    if (run_shaders_) {
      now.bind_input(*run_shaders_);
      launch_step("shaders", *run_shaders_, step, paths);
    }
    now.bind_input(*shade_);
    next.bind_output(*shade_);
    launch_step("shading", *shade_, step, paths);
    // The last step samples no light, except on the shadow catcher.
    if (step < last_step_ || backdrop_bytes_ > 0) launch_step("shadow rays", *tracer_->shadows, step, paths);
  }

  void finish_paths(int step, const RkBatch& batch, const Buffer& listed) {
    paths_[step % 2].bind_input(*finish_);
    finish_->set("batch", batch);
    finish_->set("listed", listed);
    finish_->set("sizes", *sizes_);
    launch_step("last paths", *finish_, step, batch.pixels * batch.samples);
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
  void reserve(uint32_t paths, uint32_t shadows_per_path) {
    if (paths <= reserved_ && shadows_per_path <= shadows_per_path_) return;
    if (paths > reserved_) reserved_ = std::max(paths, std::min(2 * reserved_, capacity()));
    shadows_per_path_ = shadows_per_path;
    for (StateQueue& queue : paths_) queue.resize(device_, reserved_);
    shadows_.resize(device_, size_t(reserved_) * shadows_per_path);
    shadows_.bind_output(*shade_);
    shadows_.bind_input(*tracer_->shadows);
    const auto renew = [&](BufferPointer& buffer, size_t item_bytes) {
      buffer.reset();
      buffer = device_.create_buffer(reserved_ * item_bytes);
    };
    renew(hits_, sizeof(vec4));
    renew(hit_instances_, instance_bytes_);
    renew(sums_, shadows_per_path * sizeof(vec4));
    renew(layer_sums_, shadows_per_path * layer_bytes_);
    renew(backdrop_sums_, backdrop_bytes_);
    renew(shaded_, shaded_bytes_);
    set_in_each({shade_.get(), run_shaders_.get()}, "shaded", *shaded_);
    const auto with_hits = {trace_camera_.get(), tracer_->bounces.get(), shade_.get(), run_shaders_.get()};
    set_in_each(with_hits, "hits", *hits_);
    set_in_each(with_hits, "hit_instances", *hit_instances_);
    const auto with_sums = {tracer_->shadows.get(), shade_.get(), add_to_film_.get(), finish_.get()};
    set_in_each(with_sums, "sums", *sums_);
    set_in_each(with_sums, "layer_sums", *layer_sums_);
    set_in_each(with_sums, "backdrop_sums", *backdrop_sums_);
  }

  compute::Device& device_;
  StageClock& clock_;
  size_t instance_bytes_, backdrop_bytes_, shaded_bytes_, layer_bytes_;
  std::array<StateQueue, 2> paths_;
  StateQueue shadows_;
  std::optional<QueueTracer> tracer_;
  std::unique_ptr<Kernel> trace_camera_, run_shaders_, shade_, finish_, add_to_film_;
  int last_step_ = 0, finishing_step_ = 0;

  size_t queue_bytes_ = 0;
  uint32_t reserved_ = 0, shadows_per_path_ = 1;
  BufferPointer sizes_, hits_, hit_instances_, shaded_, sums_, layer_sums_, backdrop_sums_;
};

}  // namespace

std::unique_ptr<Schedule> make_wavefront_schedule(ProgramCache& programs, const Defines& defines,
                                                  StageClock& clock) {
  return std::make_unique<WavefrontSchedule>(programs, defines, clock);
}

}  // namespace raykiln
