#include "render/custom/custom_renderer.h"

#include <algorithm>

#include "core/log.h"
#include "core/stopwatch.h"
#include "render/custom/argument_memory.h"
#include "render/custom/frame_tools.h"
#include "render/custom/kernel_devices.h"
#include "render/custom/launch_state.h"
#include "render/device_scene.h"

namespace raykiln {
namespace {

compute::LaunchShape launch_shape(const KernelPass& pass, ivec2 size) {
  if (!pass.grid) return {pass.threads.value_or(ivec3(size, 1)), pass.block, pass.shared_bytes};
  const ivec3 block = pass.block.value_or(ivec3(8, 8, 1));
  const dvec3 threads = dvec3(*pass.grid) * dvec3(block);
  if (max_component(threads) > INT32_MAX)
    throw Error("the grid of kernel '{}' has more than {} threads along an axis", pass.entry, INT32_MAX);
  return {threads, block, pass.shared_bytes};
}

/// A program with the kernels of its passes.
struct LoadedKernel {
  std::shared_ptr<const compute::Program> program;
  LaunchPlan plan;
  std::vector<std::shared_ptr<compute::Kernel>> kernels;
};

class KernelRunner final : public CustomRenderer {
 public:
  KernelRunner(compute::Device& device, const Scene& scene, CustomOptions options)
      : device_(device),
        options_(std::move(options)),
        tools_(device),
        memory_(device, tools_, options_.make_texture),
        launch_state_(device, tools_),
        clock_(device) {
    take_scene(scene);
  }

  bool is_quick_change(const Scene& scene) const override {
    return has_same_file(scene.kernel) && programs_->has(source_for(scene.kernel)) &&
           (!device_scene_ || device_scene_->is_quick_change(scene));
  }

  std::function<void()> preparation_for(const Scene& scene) const override {
    if (!has_same_file(scene.kernel)) return nullptr;
    if (compute::ProgramSource source = source_for(scene.kernel); !programs_->has(source))
      return [programs = programs_, source = std::move(source)] { programs->get(source); };
    return device_scene_ ? device_scene_->preparation_for(scene) : nullptr;
  }

  void restart(const Scene& scene, const SampleRange& range) override {
    end_picture();
    if (range.forgets) {
      memory_.forget();
      launch_state_.forget();
      launches_ = 0;
    }
    // `sample` starts at 0 in every part of a render, so only the seed can make their samples differ.
    Scene seeded = scene;
    seeded.render.seed += 0x9e3779b9u * uint32_t(range.first_sample);
    take_scene(seeded);
    range_ = range;
    start_empty_image();
  }

  uint64_t advance(const Slice& slice, compute::Texture& frame) override {
    if (samples_ >= slice.sample_limit) return 0;
    const uint64_t earlier_paths = paths();
    if (earlier_paths == 0) reset_memory(frame);
    const auto textures = memory_.map_textures();
    for (size_t i = 0; i < loaded_.kernels.size() && !is_bound_; ++i) {
      const PassPlan& pass = loaded_.plan.passes[i];
      memory_.bind(pass, *loaded_.kernels[i], textures);
      if (!pass.takes_scene) continue;
      device_scene_->bind(*loaded_.kernels[i]);
      launch_state_.bind_buffers(*loaded_.kernels[i]);
    }
    is_bound_ = true;
    if (paths_ahead_ == 0) live_ = slice.live;
    const uint64_t wanted = std::max<uint64_t>(slice.paths, 1);
    // A band that would leave only a little of the sample is not worth the launch that follows it.
    const bool ends_sample =
        !loaded_.program->runs_in_bands() || wanted + wanted / 2 >= pixels() - paths_ahead_;
    const uint64_t samples = ends_sample && paths_ahead_ == 0 ? (wanted - 1) / pixels() + 1 : 1;
    for (uint64_t i = 0; i < samples && samples_ < slice.sample_limit; ++i)
      launch_until(ends_sample ? pixels() : end_of_band(wanted), whole_ ? *whole_ : frame);
    clock_.end();
    // A fault must be known before mapped textures go back, or their owner would wait for them forever.
    if (options_.make_texture && !textures.empty()) device_.finish();
    return paths() - earlier_paths;
  }

  void present(compute::Texture& frame) override {
    if (paths() == 0)
      tools_.clear(frame);
    else if (whole_)
      tools_.crop(*whole_, range_.region.corner, frame);
  }

  int samples() const override { return samples_; }

  RenderStats stats() const override {
    device_.finish();
    return {.build_seconds = device_scene_ ? device_scene_->work().build_seconds : 0,
            .compile_seconds = compile_seconds_,
            .paths = paths(),
            .rays = device_scene_ ? device_scene_->rays() : 0};
  }

  const std::vector<KernelControl>& controls() const override { return loaded_.plan.controls; }
  bool is_live() const override {
    return loaded_.plan.uses(Automatic::time) || loaded_.plan.uses(Automatic::mouse);
  }
  bool uses_camera() const override {
    using enum Automatic;
    return std::ranges::any_of(
               std::array{camera_position, camera_right, camera_up, camera_forward, camera_fov},
               [&](Automatic source) { return loaded_.plan.uses(source); }) ||
           (loaded_.plan.takes_scene() && may_use_camera(loaded_.program->words()));
  }
  bool mentions(std::string_view word) const override { return loaded_.program->words().contains(word); }
  const LaunchPlan& plan() const override { return loaded_.plan; }
  const std::vector<DeviceMemory>& memory() const override { return memory_.all(); }
  const std::vector<PassTime>& pass_times() override { return clock_.times(); }
  uint64_t non_finite_samples() const override { return launch_state_.non_finite_samples(); }
  DeviceScene* device_scene() const override { return device_scene_.get(); }
  const std::vector<Path>& files() const override { return loaded_.program->files(); }
  compute::ProgramSource source() const override { return source_for(scene_.kernel); }

  std::vector<std::string> warnings() const override {
    std::vector<std::string> warnings;
    for (const std::string& warning : loaded_.plan.warnings) warnings.push_back(log::printable(warning));
    if (std::string log = loaded_.program->log(); !log.empty()) warnings.push_back(std::move(log));
    if (const dvec3 origin = device_scene_ ? device_scene_->origin() : dvec3(0);
        origin != dvec3(0) && mentions("rk_ray") && !mentions("rk_scene_origin") &&
        !scene_.kernel.file.empty())
      warnings.push_back(
          fmt::format("the scene is far from (0, 0, 0), so the kernel's positions count from ({}, {}, {}). "
                      "Subtract rk_scene_origin(&scene) from any point of the world that a ray starts at",
                      origin.x, origin.y, origin.z));
    return warnings;
  }

  void replace_program(std::unique_ptr<compute::Program> program) override {
    LoadedKernel loaded = load(std::move(program), scene_.kernel);
    end_picture();
    loaded_ = std::move(loaded);
    programs_->replace(source(), loaded_.program);
    start_empty_image();
  }

  std::string save_state(compute::Texture& frame) override {
    std::string state = read_memory(state_parts(frame));
    if (counts_launches()) state.append(reinterpret_cast<const char*>(&launches_), sizeof(launches_));
    return state;
  }

  void load_state(int samples, std::string_view state, compute::Texture& frame) override {
    reset_memory(frame);
    const std::vector<DeviceMemory> parts = state_parts(frame);
    size_t bytes = counts_launches() ? sizeof(launches_) : 0;
    for (const DeviceMemory& part : parts) bytes += part.layout.bytes;
    if (state.size() != bytes)
      throw Error("the checkpoint holds {} bytes of the kernel's memory, and the kernel has {}", state.size(),
                  bytes);
    for (const DeviceMemory& part : parts) {
      const auto contents = std::as_bytes(std::span(state.substr(0, part.layout.bytes)));
      part.buffer ? part.buffer->write_bytes(contents, 0) : part.image->write_bytes(contents);
      state.remove_prefix(contents.size());
    }
    state.copy(reinterpret_cast<char*>(&launches_), sizeof(launches_));
    memory_.keep_last_images();
    samples_ = samples;
  }

 private:
  bool counts_launches() const { return loaded_.plan.uses(Automatic::launch_index); }

  /// Checkpoints hold them in this order.
  std::vector<DeviceMemory> state_parts(compute::Texture& frame) const {
    std::vector<DeviceMemory> parts{
        {frame_key, {pixels() * sizeof(vec4)}, nullptr, whole_ ? whole_ : &frame}};
    for (const MemoryPlan& memory : loaded_.plan.memory)
      if (memory.is_written && memory.key != frame_key)
        parts.push_back(*find_memory(memory_.all(), memory.key));
    return parts;
  }

  size_t pixels() const { return size_t(scene_.render.size.x) * scene_.render.size.y; }
  uint64_t paths() const { return samples_ * pixels() + paths_ahead_; }

  /// A band is at least a row of blocks.
  uint64_t end_of_band(uint64_t wanted) const {
    const uint64_t step =
        uint64_t(scene_.render.size.x) * loaded_.plan.passes[0].pass.block.value_or(ivec3(8)).y;
    return std::min<uint64_t>((paths_ahead_ + wanted + step - 1) / step * step, pixels());
  }

  /// Takes the present sample on until so many of its paths are done. Its passes have equal shares of them.
  void launch_until(uint64_t end, compute::Texture& frame) {
    const auto passes = int64_t(loaded_.kernels.size()), all = int64_t(pixels());
    for (int64_t i = 0; i < passes; ++i) {
      const PassPlan& pass = loaded_.plan.passes[i];
      compute::LaunchShape shape = launch_shape(pass.pass, scene_.render.size);
      const auto row_at = [&](uint64_t paths) {
        return int(std::clamp(int64_t(paths) * passes - i * all, int64_t(0), all) * shape.threads.y / all);
      };
      const ivec2 rows = loaded_.program->runs_in_bands() ? ivec2(row_at(paths_ahead_), row_at(end))
                                                          : ivec2(0, shape.threads.y);
      if (rows.x == rows.y || (pass.pass.once && samples_ > 0)) continue;
      if (loaded_.program->runs_in_bands()) shape.band = rows;
      fill_in(pass, *loaded_.kernels[i], shape, frame);
      clock_.begin(i, double(rows.y - rows.x) / shape.threads.y);
      const double compiled = device_.compile_seconds();
      device_.launch(*loaded_.kernels[i], shape);
      // PoCL compiles at a kernel's first launch.
      if (samples_ == 0 && rows.x == 0 && !range_.is_interactive && !device_.info().is_gpu)
        clock_.leave_out([&] { return device_.compile_seconds() - compiled; });
      memory_.check_guards(pass);
    }
    paths_ahead_ = end % pixels();
    if (paths_ahead_ > 0) return;
    memory_.keep_last_images();
    ++samples_;
    ++launches_;
  }

  bool has_same_file(const KernelSettings& kernel) const {
    const KernelSettings& old = scene_.kernel;
    return loaded_.program && kernel.name == old.name && kernel.file == old.file &&
           kernel.plain == old.plain && kernel.scene_without_consent == old.scene_without_consent;
  }

  compute::ProgramSource source_for(const KernelSettings& kernel) const {
    compute::ProgramSource source = kernel_source(kernel);
    if (!device_scene_) return source;
    // The header's code is written for fast math. Plain kernels get exact arithmetic.
    source.fast_math = !kernel.plain;
    source.defines["RK_HAS_LAUNCH"] = "1";
    for (const auto& [name, value] : device_scene_->defines()) source.defines[name] = value;
    return source;
  }

  LoadedKernel load(std::shared_ptr<const compute::Program> program, const KernelSettings& settings) const {
    LoadedKernel loaded{std::move(program)};
    loaded.plan = plan_launches(loaded.program->signatures(), settings, device_.info().backend,
                                options_.forgive_arguments);
    if (loaded.plan.takes_scene() && !device_scene_)
      throw Error("{}: RK_SCENE needs #include <raykiln.h>", settings.file.string());
    for (size_t i = 0; i < loaded.plan.passes.size(); ++i) {
      const std::string& entry = loaded.plan.passes[i].pass.entry;
      const bool is_kept = loaded.program == loaded_.program && i < loaded_.kernels.size() &&
                           loaded_.kernels[i]->signature().entry == entry;
      loaded.kernels.push_back(is_kept ? loaded_.kernels[i] : loaded.program->kernel(entry));
    }
    return loaded;
  }

  void take_scene(const Scene& scene) {
    check_consent(scene.kernel, device_.info());
    const bool same_file = has_same_file(scene.kernel);
    const bool same_source =
        same_file && kernel_source(scene.kernel).defines == kernel_source(scene_.kernel).defines;
    // Before anything changes, since this is what refuses an argument.
    LoadedKernel loaded = same_source ? load(loaded_.program, scene.kernel) : LoadedKernel{};
    is_bound_ = false;
    if (device_scene_)
      device_scene_->update_and_merge(scene);
    else if (!same_file && includes_raykiln_header(scene.kernel, device_.info().backend))
      device_scene_ = std::make_unique<DeviceScene>(device_, scene, options_.geometry_cache);
    if (device_scene_) programs_ = device_scene_->programs();

    const compute::ProgramSource source = source_for(scene.kernel);
    if (!same_source || source.defines != compiled_defines_) {
      const Stopwatch watch;
      loaded = load(same_file ? programs_->get(source) : device_.build(source), scene.kernel);
      if (!same_source) programs_->replace(source, loaded.program);
      compile_seconds_ += watch.seconds();
      compiled_defines_ = source.defines;
    }
    if (!same_file) memory_.forget();
    loaded_ = std::move(loaded);
    scene_ = scene;
  }

  /// The next launch is to know how things stood at the last, if there has been one since they changed.
  void end_picture() {
    if (device_scene_ && samples_ > 0)
      launch_state_.remember(scene_, *device_scene_, loaded_.program->words());
  }

  void start_empty_image() {
    samples_ = 0;
    paths_ahead_ = 0;
    is_bound_ = false;
    if (device_scene_) device_scene_->reset_rays();
  }

  void reset_memory(compute::Texture& frame) {
    is_bound_ = false;
    size_t most_threads = pixels();
    std::vector<std::string> entries;
    for (const PassPlan& pass : loaded_.plan.passes) {
      const dvec3 threads = launch_shape(pass.pass, scene_.render.size).threads;
      most_threads = std::max(most_threads, size_t(std::min(threads.x * threads.y * threads.z, 1e12)));
      entries.push_back(pass.pass.entry);
    }
    clock_.set_passes(entries);
    whole_ = nullptr;
    memory_.reset(loaded_.plan, scene_.render.size, scene_.kernel.checks ? most_threads : 0);
    if (device_scene_) launch_state_.begin(scene_, *device_scene_, loaded_.program->words());

    // A kernel knows nothing of regions, so it draws the whole image, and the region is cut from that.
    const DeviceMemory* remembered = find_memory(memory_.all(), frame_key);
    const compute::TextureShape whole{.size = {scene_.render.size, 1}};
    if (remembered || range_.region.size == scene_.render.size)
      uncropped_.reset();
    else if (!uncropped_ || uncropped_->shape() != whole)
      uncropped_ = device_.create_texture(whole);
    whole_ = remembered ? remembered->image : uncropped_.get();
    tools_.clear(whole_ ? *whole_ : frame);
  }

  void fill_in(const PassPlan& pass, compute::Kernel& kernel, const compute::LaunchShape& shape,
               const compute::Texture& frame) {
    if (pass.takes_scene) launch_state_.bind(kernel, samples_, range_.is_interactive || scene_.kernel.checks);
    const Camera& camera = scene_.camera;
    const CameraAxes axes = camera_axes(camera);
    const dvec3 origin = device_scene_ && loaded_.plan.takes_scene() ? device_scene_->origin() : dvec3(0);
    for (const auto& [parameter, source] : pass.filled) {
      const std::string& name = parameter->name;
      // clang-format off
      switch (source) {
        case Automatic::frame:           kernel.set(name, frame); break;
        case Automatic::width:           kernel.set(name, scene_.render.size.x); break;
        case Automatic::height:          kernel.set(name, scene_.render.size.y); break;
        case Automatic::sample:          kernel.set(name, samples_); break;
        case Automatic::time:            kernel.set(name, live_.time); break;
        case Automatic::mouse:           kernel.set(name, live_.mouse); break;
        case Automatic::accumulator:     break;
        case Automatic::camera_position: kernel.set(name, vec4(camera.position - origin, 0)); break;
        case Automatic::camera_right:    kernel.set(name, vec4(axes.right, 0)); break;
        case Automatic::camera_up:       kernel.set(name, vec4(axes.up, 0)); break;
        case Automatic::camera_forward:  kernel.set(name, vec4(axes.forward, 0)); break;
        case Automatic::camera_fov:      kernel.set(name, camera.fov); break;
        case Automatic::frame_index:     kernel.set(name, range_.frame); break;
        case Automatic::launch_index:    kernel.set(name, launches_); break;
        case Automatic::threads:         kernel.set(name, shape.threads.x); break;
      }
      // clang-format on
    }
  }

  compute::Device& device_;
  CustomOptions options_;
  FrameTools tools_;
  ArgumentMemory memory_;
  LaunchState launch_state_;
  PassClock clock_;
  std::unique_ptr<DeviceScene> device_scene_;
  std::shared_ptr<ProgramCache> programs_ = std::make_shared<ProgramCache>(device_);
  std::unique_ptr<compute::Texture> uncropped_;
  compute::Texture* whole_ = nullptr;  ///< What the kernel draws, if that is not the frame itself.

  Scene scene_;
  SampleRange range_;
  LoadedKernel loaded_;
  std::map<std::string, std::string> compiled_defines_;
  bool is_bound_ = false;
  int samples_ = 0;
  uint32_t launches_ = 0;
  uint64_t paths_ahead_ = 0;  ///< Of the sample that is under way.
  LiveInputs live_;           ///< As at its start.
  double compile_seconds_ = 0;
};

}  // namespace

std::unique_ptr<CustomRenderer> make_custom_renderer(compute::Device& device, const Scene& scene,
                                                     CustomOptions options) {
  return std::make_unique<KernelRunner>(device, scene, std::move(options));
}

}  // namespace raykiln
