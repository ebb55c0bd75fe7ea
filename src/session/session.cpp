#include "session/session.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "core/parallel.h"
#include "render/custom/kernel_devices.h"
#include "session/film/light_layers.h"
#include "session/film/parts.h"
#include "session/interactive/interactive_view.h"
#include "session/job_runner.h"

namespace raykiln {
namespace {

/// Images that wait to be written hold about this many pixels at most.
constexpr size_t max_waiting_pixels = 1 << 25;

std::vector<PendingDevice> open_devices_for(const KernelSettings& kernel, const std::string& choice) {
  std::vector<compute::DeviceInfo> devices = choose_devices_for(kernel, choice);
  if (devices.size() > 1 && !kernel.is_path_tracer()) {
    log::warning("--device {}: only the path tracer uses several devices, so only {} will work", choice,
                 devices[0].id());
    devices.resize(1);
  }
  return open_devices(devices);
}

/// An image that is not denoised as asked is incomplete.
void denoise_result(RenderResult& result, ImageDenoiser& denoiser, const std::function<bool()>& is_stopped) {
  std::optional<FloatImage> colors;
  try {
    if (result.guides.samples > 0) colors = denoiser.denoise(result.film, result.guides, is_stopped);
  } catch (const Error& failure) {
    result.failure = failure.what();
  }
  result.is_complete &= colors.has_value();
  if (!colors) return;
  result.colors = std::move(*colors);
  // A network treats the channels a little differently, which would tint a grey picture.
  const auto is_grey = [](const RkFilmPixel& pixel) {
    return pixel.sum.r == pixel.sum.g && pixel.sum.g == pixel.sum.b;
  };
  if (std::ranges::all_of(result.film.pixels, is_grey))
    for (vec4& color : result.colors.pixels) color = vec4(vec3((color.r + color.g + color.b) / 3), color.a);
  fit_light_layers(result.colors, result.aovs);
  result.metadata["raykiln.denoiser"] = denoiser.name();
}

void hand_over(size_t job, RenderResult result, ImageDenoiser* denoiser, OutputDriver& output,
               const std::function<bool()>& is_stopped) {
  if (denoiser) denoise_result(result, *denoiser, is_stopped);
  if (result.colors.pixels.empty()) result.colors = resolve_film(result.film);
  if (!is_part(result.metadata)) {
    if (result.backdrop) add_backdrop_to_layers(result.colors, film_of(result), result.aovs);
    result.film = {};
    result.guides = {};
  }
  result.aovs.merge(result.kernel_layers);
  describe_samples(result.samples, result.metadata);
  if (!result.is_complete) result.metadata[incomplete_mark] = "true";
  const std::string failure = result.failure;
  try {
    output.write(job, std::move(result));
  } catch (const Error& error) {
    if (failure.empty()) throw;
    throw Error("{}; {}", failure, error.what());
  }
  if (!failure.empty()) throw Error("{}", failure);
}

}  // namespace

Session::Session(SessionSettings settings, DisplayDriver* display)
    : settings_(std::move(settings)), cache_(std::make_unique<GeometryCache>()) {
  if (display) interactive_ = std::make_unique<InteractiveView>(*display, settings_.device, *cache_);
}

Session::~Session() = default;

void Session::open_devices(const KernelSettings& kernel) {
  const bool is_alike = kernel_ && kernel_->name == kernel.name && kernel_->file == kernel.file &&
                        kernel_->plain == kernel.plain;
  if (is_alike && !(pool_ && pool_->has_failed())) return;
  close_devices(settings_.device);
  kernel_ = kernel;
  choosing_ = std::async(std::launch::async, open_devices_for, kernel, settings_.device);
}

const compute::DeviceInfo& Session::first_device() {
  if (!choosing_.valid()) return first_device_;
  // After a failure, the next render chooses again.
  auto kernel = std::exchange(kernel_, std::nullopt);
  pending_ = choosing_.get();
  kernel_ = std::move(kernel);
  return first_device_ = pending_[0].info;
}

void Session::close_devices(std::string device) {
  settings_.device = std::move(device);
  kernel_.reset();
  choosing_ = {};
  pending_.clear();
  pool_.reset();
  denoiser_.reset();
}

void Session::start_devices(const RenderJob& first, const Callbacks& callbacks) {
  open_devices(first.scene.kernel);
  if (pool_) return;
  start_with_fallback(first.scene.kernel, settings_.device, first_device(), [&](const auto& device) {
    first_device_ = device;
    auto devices = pending_.empty() ? raykiln::open_devices({device}) : std::exchange(pending_, {});
    std::vector<compute::DeviceInfo> infos;
    infos.reserve(devices.size());
    for (const PendingDevice& one : devices) infos.push_back(one.info);
    callbacks.on_devices(infos);
    auto pool = std::make_unique<DevicePool>(std::move(devices), first.scene, *cache_, settings_.tile_rows);
    compile_for(first, *pool);
    pool_ = std::move(pool);
  });
}

ImageDenoiser* Session::denoiser_for(std::optional<DenoiserChoice> choice,
                                     const std::optional<compute::DeviceInfo>& device) {
  if (!choice) return nullptr;
  if (denoiser_ && choice == denoiser_choice_) return denoiser_.get();
  denoiser_.reset();
  if (choice == DenoiserChoice::oidn) {
    try {
      // A merge with it needs no device of ours.
      denoiser_ = open_oidn(device ? device->is_gpu : settings_.device != "cpu", settings_.threads);
    } catch (const Error& failure) {
      throw Error("--denoiser oidn: {}", failure.what());
    }
  } else {
    start_with_fallback({}, settings_.device, device ? *device : compute::choose_devices(settings_.device)[0],
                        [&](const auto& chosen) { denoiser_ = make_builtin_denoiser(chosen); });
  }
  log::info("denoising with {}", denoiser_->name());
  denoiser_choice_ = choice;
  return denoiser_.get();
}

RenderReport Session::render(size_t jobs, const JobSource& job_at, OutputDriver& output,
                             const Callbacks& callbacks) {
  if (jobs == 0) return {};
  const auto open = [&](size_t index) { return open_job(job_at(index)); };
  OpenJob present = open(0);
  start_devices(present.job, callbacks);
  ImageDenoiser* denoiser = denoiser_for(present.job.denoiser, pool_->best_device());
  callbacks.on_ready();

  const size_t max_waiting = std::clamp<size_t>(max_waiting_pixels / present.job.range.region.pixels(), 1,
                                                std::max(thread_count() - 1, 1));
  // Its destructor waits, so a failure loses no image that was finished before it.
  std::deque<std::future<void>> writing;
  const auto await_writing = [&](size_t most) {
    for (; writing.size() > most; writing.pop_front()) writing.front().get();
  };

  RenderReport report;
  Stopwatch since_first;
  double first_busy_seconds = 0;
  for (size_t index = 0; index < jobs; ++index) {
    std::future<OpenJob> next;
    if (index + 1 < jobs) next = std::async(std::launch::async, open, index + 1);
    Callbacks within = callbacks;
    if (index > 0) within.on_preview = nullptr;
    within.on_progress = [&](const Progress& progress) {
      callbacks.on_progress({progress.share_done, progress.samples, index});
    };
    RenderResult result = run_job(present.job, std::move(present.film), *pool_, within);
    const bool has_image = result.samples.total > 0;
    const bool goes_on = has_image && result.failure.empty() && next.valid() && !callbacks.is_stopped();
    if (!goes_on) callbacks.on_last_sample();
    if (!has_image && !result.failure.empty()) throw Error("{}", result.failure);
    if (!has_image) break;
    if (index == 0) {
      since_first.restart();
      first_busy_seconds = pool_->reports()[0].busy_seconds;
    }
    report.samples = result.samples.least;
    report.non_finite_samples += result.non_finite_samples;
    report.non_finite_pixels += result.non_finite_pixels;
    ++report.images;
    writing.push_back(std::async(std::launch::async, hand_over, index, std::move(result), denoiser,
                                 std::ref(output), callbacks.is_stopped));
    if (!goes_on) break;
    await_writing(max_waiting);
    present = next.get();
  }
  await_writing(0);
  pool_->start_merging();
  report.devices = pool_->reports();
  if (report.images > 1)
    report.busy_share = (report.devices[0].busy_seconds - first_busy_seconds) / since_first.seconds();
  return report;
}

RenderReport Session::render(const RenderJob& job, OutputDriver& output, const Callbacks& callbacks) {
  return render(
      1, [&](size_t) { return job; }, output, callbacks);
}

bool Session::fits_arrays(const RenderJob& job, const Callbacks& callbacks) {
  start_devices(job, callbacks);
  pool_->set_scene(job.scene);
  return raykiln::fits_arrays(job, *pool_);
}

bool Session::render_to_arrays(const RenderJob& job, const LayerMemory& targets, const Callbacks& callbacks) {
  pool_->set_scene(job.scene);
  const bool is_done = raykiln::render_to_arrays(job, *pool_, targets, callbacks);
  pool_->start_merging();
  return is_done;
}

bool Session::cast_rays(const std::shared_ptr<const Scene>& scene, const RayBatch& rays,
                        const LayerMemory& targets, const Callbacks& callbacks) {
  if (scene->kernel.plain)
    throw Error("rays need a scene, and {} does not include <raykiln.h>", scene->kernel.file.string());
  start_devices(RenderJob::whole(*scene), callbacks);
  pool_->set_scene(scene);
  return raykiln::cast_rays(rays, *pool_, targets, callbacks);
}

void Session::write(RenderResult result, std::optional<DenoiserChoice> denoiser, OutputDriver& output) {
  hand_over(0, std::move(result), denoiser_for(denoiser, {}), output, Callbacks().is_stopped);
}

}  // namespace raykiln
