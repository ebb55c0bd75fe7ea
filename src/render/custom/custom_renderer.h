#pragma once

#include "compute/controls.h"
#include "render/custom/kernel_source.h"
#include "render/custom/memory_view.h"
#include "render/custom/pass_clock.h"
#include "render/renderer.h"

namespace raykiln {

class DeviceScene;

struct CustomOptions {
  /// Absent: the device's own textures. Only `advance` calls it, so the renderer may be made and restarted
  /// on another thread; but it must then go on the thread that advances it.
  compute::TextureFactory make_texture;
  /// An argument that names no parameter, or no longer fits it, is a warning rather than an Error. That is
  /// for the values that a viewer keeps while the kernel is edited.
  bool forgive_arguments = false;
  GeometryCache* geometry_cache = nullptr;
};

/// Runs a user's kernel, or a built-in one other than `path`. A sample is one launch of every pass, in
/// bands of rows if a slice is smaller and the kernel cannot tell. The
/// kernel itself writes `frame`, so give `advance` and `present` the same texture until the next restart.
///
/// A change of arguments, passes, camera or size is quick: `restart` takes it without compiling. If `restart`
/// refuses an argument, the renderer is as it was.
class CustomRenderer : public Renderer {
 public:
  /// Of all passes, each name once. The value of one is `scene.kernel.args[name]`, or else its default.
  virtual const std::vector<KernelControl>& controls() const = 0;
  /// Whether the kernel takes `time` or `mouse`, so that its image is never finished.
  virtual bool is_live() const = 0;
  /// If not, a move of the camera cannot change its image.
  virtual bool uses_camera() const = 0;
  /// Whether its source has this identifier.
  virtual bool mentions(std::string_view word) const = 0;
  virtual const LaunchPlan& plan() const = 0;
  /// The compiler's, and those for forgiven arguments. They are fit for log::write_lines.
  virtual std::vector<std::string> warnings() const = 0;

  /// Null for a kernel without <raykiln.h>.
  virtual DeviceScene* device_scene() const = 0;

  /// Its buffers and images, as of the first sample after the last restart.
  virtual const std::vector<DeviceMemory>& memory() const = 0;
  /// Since the passes last changed. It does not wait.
  virtual const std::vector<PassTime>& pass_times() = 0;
  /// Those that <raykiln.h> was given since the restart. Waits for the device.
  virtual uint64_t non_finite_samples() const = 0;

  /// All that later samples depend on: the whole image, the accumulator and the memory that the kernel can
  /// write. Call it between samples, after the first.
  virtual std::string save_state(compute::Texture& frame) = 0;
  /// Goes on from a state that was saved after so many samples, on any device. Call it after `restart`.
  virtual void load_state(int samples, std::string_view state, compute::Texture& frame) = 0;

  /// What to watch. After a failed build, watch compute::BuildError::files too.
  virtual const std::vector<Path>& files() const = 0;
  /// To reload: give this to Device::build, on any thread, and the result to `replace_program`. If the edit
  /// changed `scene.kernel.plain`, restart with the new scene instead.
  virtual compute::ProgramSource source() const = 0;
  /// Keeps the scene's BVHs and the arguments, and starts an empty image. If the new kernel cannot take
  /// them, it throws an Error and the old one goes on.
  virtual void replace_program(std::unique_ptr<compute::Program> program) = 0;
};

/// What `make_renderer` gives unless `scene.kernel.is_path_tracer()`.
std::unique_ptr<CustomRenderer> make_custom_renderer(compute::Device& device, const Scene& scene,
                                                     CustomOptions options = {});

}  // namespace raykiln
