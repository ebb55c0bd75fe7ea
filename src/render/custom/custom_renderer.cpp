#include "render/custom/custom_renderer.h"

#include <algorithm>

#include "compute/source/includes.h"
#include "core/log.h"
#include "core/stopwatch.h"
#include "render/custom/argument_memory.h"
#include "render/custom/frame_tools.h"
#include "render/custom/kernel_devices.h"
#include "render/device_scene.h"

namespace raykiln {
namespace {

compute::ProgramSource source_of(const KernelSettings& kernel) {
  return {.resource = kernel.file.empty() ? "entry/" + kernel.name + ".cl" : "",
          .file = kernel.file,
          .defines = kernel.defines,
          .confines_includes = !kernel.scene_without_consent.empty(),
          .wants_bands = true};
}

bool includes_raykiln_header(const KernelSettings& kernel, compute::Backend backend) {
  const std::vector<std::string> included = compute::expand_includes(source_of(kernel), backend).built_in;
  return std::count(included.begin(), included.end(), "kernels/raykiln.h") > 0;
}

compute::LaunchShape launch_shape(const KernelPass& pass, ivec2 size) {
  if (!pass.grid) return {{size, 1}, pass.block, pass.shared_bytes};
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
        memory_(device, options_.make_texture),
        tools_(device) {
    take_scene(scene);
  }

  bool is_quick_change(const Scene& scene) const override {
    return has_same_source(scene.kernel) && (!device_scene_ || device_scene_->is_quick_change(scene));
  }

  std::function<void()> preparation_for(const Scene& scene) const override {
    return has_same_source(scene.kernel) && device_scene_ ? device_scene_->preparation_for(scene) : nullptr;
  }

  void restart(const Scene& scene, const SampleRange& range) override {
    // `sample` starts at 0 in every part of a render, so only the seed can make their samples differ.
    Scene seeded = scene;
    seeded.render.seed += 0x9e3779b9u * uint32_t(range.first_sample);
    take_scene(seeded);
    region_ = range.region;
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
      if (pass.takes_scene) device_scene_->bind(*loaded_.kernels[i]);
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
    // A fault must be known before mapped textures go back, or their owner would wait for them forever.
    if (options_.make_texture && !textures.empty()) device_.finish();
    return paths() - earlier_paths;
  }

  void present(compute::Texture& frame) override {
    if (paths() == 0)
      tools_.clear(frame);
    else if (whole_)
      tools_.crop(*whole_, region_.corner, frame);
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
  DeviceScene* device_scene() const override { return device_scene_.get(); }
  const std::vector<Path>& files() const override { return loaded_.program->files(); }
  compute::ProgramSource source() const override { return source_for(scene_.kernel); }

  std::vector<std::string> warnings() const override {
    std::vector<std::string> warnings;
    for (const std::string& warning : loaded_.plan.warnings) warnings.push_back(log::printable(warning));
    if (std::string log = loaded_.program->log(); !log.empty()) warnings.push_back(std::move(log));
    return warnings;
  }

  void replace_program(std::unique_ptr<compute::Program> program) override {
    loaded_ = load(std::move(program), scene_.kernel);
    if (device_scene_) device_scene_->programs()->replace(source(), loaded_.program);
    start_empty_image();
  }

  std::string save_state(compute::Texture& frame) override {
    std::vector<float> image(4 * pixels());
    (whole_ ? *whole_ : frame).read(image);
    std::string state(state_bytes(), '\0');
    std::span<std::byte> rest = std::as_writable_bytes(std::span(state));
    rest = {std::ranges::copy(std::as_bytes(std::span(image)), rest.begin()).out, rest.end()};
    for (const compute::Buffer* buffer : state_buffers()) {
      buffer->read_bytes(rest.first(buffer->bytes()), 0);
      rest = rest.subspan(buffer->bytes());
    }
    return state;
  }

  void load_state(int samples, std::string_view state, compute::Texture& frame) override {
    reset_memory(frame);
    if (state.size() != state_bytes())
      throw Error("the checkpoint holds {} bytes of the kernel's memory, and the kernel has {}", state.size(),
                  state_bytes());
    std::vector<float> image(4 * pixels());
    state.remove_prefix(state.copy(reinterpret_cast<char*>(image.data()), pixels() * sizeof(vec4)));
    (whole_ ? *whole_ : frame).write(image);
    for (compute::Buffer* buffer : state_buffers()) {
      buffer->write(state.substr(0, buffer->bytes()));
      state.remove_prefix(buffer->bytes());
    }
    samples_ = samples;
  }

 private:
  /// Checkpoints hold them in this order.
  std::vector<compute::Buffer*> state_buffers() const {
    std::vector<compute::Buffer*> buffers = memory_.writable_buffers(loaded_.plan);
    buffers.insert(buffers.begin(), accumulator_.get());
    return buffers;
  }

  size_t state_bytes() const {
    size_t bytes = pixels() * sizeof(vec4);
    for (const compute::Buffer* buffer : state_buffers()) bytes += buffer->bytes();
    return bytes;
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
      if (loaded_.program->runs_in_bands()) shape.band = {row_at(paths_ahead_), row_at(end)};
      fill_in(pass, *loaded_.kernels[i], frame);
      device_.launch(*loaded_.kernels[i], shape);
    }
    paths_ahead_ = end % pixels();
    if (paths_ahead_ == 0) ++samples_;
  }

  bool has_same_source(const KernelSettings& kernel) const {
    const KernelSettings& old = scene_.kernel;
    return loaded_.program && kernel.name == old.name && kernel.file == old.file &&
           kernel.plain == old.plain && kernel.defines == old.defines &&
           kernel.scene_without_consent == old.scene_without_consent;
  }

  compute::ProgramSource source_for(const KernelSettings& kernel) const {
    compute::ProgramSource source = source_of(kernel);
    if (!device_scene_) return source;
    // The header's code is written for fast math. Plain kernels get exact arithmetic.
    source.fast_math = !kernel.plain;
    for (const auto& [name, value] : device_scene_->defines()) source.defines[name] = value;
    return source;
  }

  LoadedKernel load(std::shared_ptr<const compute::Program> program, const KernelSettings& settings) const {
    LoadedKernel loaded{std::move(program)};
    loaded.plan = plan_launches(loaded.program->signatures(), settings, device_.info().backend,
                                options_.forgive_arguments);
    if (loaded.plan.takes_scene() && !device_scene_)
      throw Error("{}: RK_SCENE needs #include <raykiln.h>", settings.file.string());
    for (size_t i = 0; i < settings.passes.size(); ++i) {
      const std::string& entry = settings.passes[i].entry;
      const bool is_kept = loaded.program == loaded_.program && i < loaded_.kernels.size() &&
                           loaded_.kernels[i]->signature().entry == entry;
      loaded.kernels.push_back(is_kept ? loaded_.kernels[i] : loaded.program->kernel(entry));
    }
    return loaded;
  }

  void take_scene(const Scene& scene) {
    check_consent(scene.kernel, device_.info());
    const bool same_source = has_same_source(scene.kernel);
    // Before anything changes, since this is what refuses an argument.
    LoadedKernel loaded = same_source ? load(loaded_.program, scene.kernel) : LoadedKernel{};
    is_bound_ = false;
    if (device_scene_)
      device_scene_->update_and_merge(scene);
    else if (!same_source && includes_raykiln_header(scene.kernel, device_.info().backend))
      device_scene_ = std::make_unique<DeviceScene>(device_, scene, options_.geometry_cache);

    const compute::ProgramSource source = source_for(scene.kernel);
    if (!same_source || source.defines != compiled_defines_) {
      const Stopwatch watch;
      loaded =
          load(same_source ? device_scene_->programs()->get(source) : device_.build(source), scene.kernel);
      if (!same_source && device_scene_) device_scene_->programs()->replace(source, loaded.program);
      compile_seconds_ += watch.seconds();
      compiled_defines_ = source.defines;
    }
    loaded_ = std::move(loaded);
    scene_ = scene;
  }

  void start_empty_image() {
    samples_ = 0;
    paths_ahead_ = 0;
    is_bound_ = false;
    if (device_scene_) device_scene_->reset_rays();
  }

  void reset_memory(compute::Texture& frame) {
    is_bound_ = false;
    memory_.reset(loaded_.plan, pixels());

    const size_t accumulator_bytes = loaded_.plan.uses(Automatic::accumulator) ? pixels() * sizeof(vec4) : 0;
    if (!accumulator_ || accumulator_->bytes() != accumulator_bytes) {
      accumulator_.reset();
      accumulator_ = device_.create_buffer(accumulator_bytes);
    }
    accumulator_->clear();

    // A kernel knows nothing of regions, so it draws the whole image, and the region is cut from that.
    const compute::TextureShape whole{.size = {scene_.render.size, 1}};
    if (region_.size == scene_.render.size)
      whole_.reset();
    else if (!whole_ || whole_->shape() != whole)
      whole_ = device_.create_texture(whole);
    tools_.clear(whole_ ? *whole_ : frame);
  }

  void fill_in(const PassPlan& pass, compute::Kernel& kernel, const compute::Texture& frame) {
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
        case Automatic::accumulator:     kernel.set(name, *accumulator_); break;
        case Automatic::camera_position: kernel.set(name, vec4(camera.position - origin, 0)); break;
        case Automatic::camera_right:    kernel.set(name, vec4(axes.right, 0)); break;
        case Automatic::camera_up:       kernel.set(name, vec4(axes.up, 0)); break;
        case Automatic::camera_forward:  kernel.set(name, vec4(axes.forward, 0)); break;
        case Automatic::camera_fov:      kernel.set(name, camera.fov); break;
      }
      // clang-format on
    }
  }

  compute::Device& device_;
  CustomOptions options_;
  ArgumentMemory memory_;
  FrameTools tools_;
  std::unique_ptr<DeviceScene> device_scene_;
  std::unique_ptr<compute::Buffer> accumulator_;
  std::unique_ptr<compute::Texture> whole_;

  Scene scene_;
  Region region_;
  LoadedKernel loaded_;
  std::map<std::string, std::string> compiled_defines_;
  bool is_bound_ = false;
  int samples_ = 0;
  uint64_t paths_ahead_ = 0;  ///< Of the sample that is under way.
  LiveInputs live_;           ///< As at its start.
  double compile_seconds_ = 0;
};

}  // namespace

std::vector<Path> kernel_files(const KernelSettings& kernel) {
  if (kernel.file.empty()) return {};
  try {
    return compute::expand_includes(source_of(kernel), compute::Backend::opencl).files;
  } catch (const compute::BuildError& error) {
    return error.files();
  }
}

std::unique_ptr<CustomRenderer> make_custom_renderer(compute::Device& device, const Scene& scene,
                                                     CustomOptions options) {
  return std::make_unique<KernelRunner>(device, scene, std::move(options));
}

}  // namespace raykiln
