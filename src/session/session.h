#pragma once

#include <future>

#include "session/callbacks.h"
#include "session/denoise/image_denoiser.h"
#include "session/devices/array_work.h"
#include "session/output_driver.h"
#include "session/render_job.h"

namespace raykiln {

class DisplayDriver;
class InteractiveView;

struct SessionSettings {
  std::string device = "auto";  ///< As `--device` spells it.
  int tile_rows = 0;            ///< 0 leaves the tiles' height to each device.
  std::optional<int> threads;   ///< Of a denoiser on the CPU.
};

/// What one call of Session::render did.
struct RenderReport {
  int images = 0;
  int samples = 0;  ///< The least of any pixel of the last image.
  uint64_t non_finite_samples = 0, non_finite_pixels = 0;
  std::vector<DeviceReport> devices;  ///< Since they were opened.
  std::optional<double> busy_share;   ///< Of the first device, from a sequence's first image to its end.
};

/// Drives every render, with any kernel. Finished images go to an output driver, and interactive ones to a
/// display driver. Devices, kernels and the uploaded scene are kept from one image to the next, so that a
/// later one pays only for what has changed.
///
/// One thread at a time may call it, except that another may use `interactive()` meanwhile.
class Session {
 public:
  using JobSource = std::function<RenderJob(size_t index)>;

  explicit Session(SessionSettings settings = {}, DisplayDriver* display = nullptr);
  ~Session();

  /// Renders the jobs in order, which must all have one kernel and denoiser. While the devices work on one,
  /// `job_at` makes the next on another thread, and earlier ones are denoised and written. A failure is
  /// thrown, after all that was rendered has gone to the output and the checkpoint.
  RenderReport render(size_t jobs, const JobSource& job_at, OutputDriver& output,
                      const Callbacks& callbacks = {});
  RenderReport render(const RenderJob& job, OutputDriver& output, const Callbacks& callbacks = {});

  /// Whether `render_to_arrays` can do this job. It starts the devices.
  bool fits_arrays(const RenderJob& job, const Callbacks& callbacks = {});
  /// The same image as `render` gives, as the job's `array_layers`. It never passes through the host's film,
  /// which costs a small image more time than its samples do. These two give false if they are stopped.
  bool render_to_arrays(const RenderJob& job, const LayerMemory& targets, const Callbacks& callbacks = {});
  bool cast_rays(const std::shared_ptr<const Scene>& scene, const RayBatch& rays, const LayerMemory& targets,
                 const Callbacks& callbacks = {});

  /// Denoises and resolves an image that was rendered elsewhere, and writes it as job 0.
  void write(RenderResult result, std::optional<DenoiserChoice> denoiser, OutputDriver& output);

  /// Starts the drivers for this kernel in the background, which takes about as long as a scene does to load.
  /// `render` does it otherwise.
  void open_devices(const KernelSettings& kernel);
  /// The first of those devices. It waits until they are chosen, and throws if there are none.
  const compute::DeviceInfo& first_device();
  /// Frees the devices of `render`. The next call chooses among `device`.
  void close_devices(std::string device);
  /// Whether a compiler is still at work for `render`, which the destructor would wait for.
  bool is_busy() const { return pool_ && pool_->is_starting(); }

  /// The view that feeds the display driver, which the session must have.
  InteractiveView& interactive() const { return *interactive_; }

 private:
  void start_devices(const RenderJob& first, const Callbacks& callbacks);
  /// Null for no choice. The built-in one runs on `device`, or else on the best that works.
  ImageDenoiser* denoiser_for(std::optional<DenoiserChoice> choice,
                              const std::optional<compute::DeviceInfo>& device);

  SessionSettings settings_;
  std::unique_ptr<GeometryCache> cache_;
  std::optional<KernelSettings> kernel_;  ///< That the devices were chosen for.
  std::future<std::vector<PendingDevice>> choosing_;
  std::vector<PendingDevice> pending_;
  compute::DeviceInfo first_device_;
  std::unique_ptr<DevicePool> pool_;
  std::optional<DenoiserChoice> denoiser_choice_;
  std::unique_ptr<ImageDenoiser> denoiser_;
  std::unique_ptr<InteractiveView> interactive_;
};

}  // namespace raykiln
