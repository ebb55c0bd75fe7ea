#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <cstdlib>
#include <deque>
#include <future>
#include <utility>

#include "app/commands.h"
#include "app/consent.h"
#include "app/outputs.h"
#include "app/progress.h"
#include "app/render_plan.h"
#include "app/reports.h"
#include "app/scene_counts.h"
#include "app/stats_file.h"
#include "app/stop_signal.h"
#include "core/log.h"
#include "core/parallel.h"
#include "core/temporary_files.h"
#include "render/custom/crash_notice.h"
#include "render/custom/kernel_devices.h"

namespace raykiln {
namespace {

/// Pictures that wait to be saved hold about this many pixels at most.
constexpr size_t most_waiting_pixels = 1 << 25;

std::vector<HiredDevice> hire_for(const KernelSettings& kernel, const std::string& choice) {
  std::vector<compute::DeviceInfo> devices = choose_devices_for(kernel, choice);
  if (devices.size() > 1 && !kernel.is_path_tracer()) {
    log::warning("--device {}: only the path tracer uses several devices, so only {} will work", choice,
                 devices[0].id());
    devices.resize(1);
  }
  return hire_devices(devices);
}

/// All that a picture needs before its first sample.
struct ReadyTake {
  Assignment assignment;
  ImageMetadata metadata;
  std::vector<Path> outputs;
  std::unique_ptr<FileLock> checkpoint_lock;
  Film film;
};

/// One run of `render`. While the devices make a picture, the next is prepared and earlier ones are saved.
class RenderRun {
 public:
  explicit RenderRun(const Options& options) : options_(options), plan_(options) {}

  int run() {
    seek_consent();
    // A GPU's driver takes about as long to start as a scene does to load.
    auto hiring = std::async(std::launch::async, hire_for, plan_.kernel(), options_.device);
    takes_ = plan_.load();
    stats_ = {.triangles = count_parts(plan_.assembly()).triangles,
              .size = plan_.region().size,
              .load_seconds = since_start_.seconds()};
    std::vector<HiredDevice> devices = hiring.get();
    stats_.device = devices[0].info;
    for (const std::string& warning : plan_.assembly().scene.warnings) log::warning("{}", warning);
    const int status = takes_.empty() ? 0 : render(std::move(devices));
    stats_.total_seconds = since_start_.seconds();
    if (options_.stats) write_stats(*options_.stats, stats_json(stats_), plan_.inputs());
    // A compiler cannot be interrupted, and all is written.
    if (studio_ && studio_->is_starting()) std::_Exit(status);
    return status;
  }

 private:
  void seek_consent() {
    const KernelSettings& kernel = plan_.kernel();
    if (kernel.scene_without_consent.empty()) return;
    const compute::DeviceInfo device = choose_devices_for(kernel, options_.device)[0];
    if (needs_consent(kernel, device) && ask_for_consent(kernel.scene_without_consent)) plan_.trust_scene();
    check_consent(plan_.kernel(), device);
  }

  ReadyTake prepare(size_t index) {
    auto [assignment, metadata] = plan_.assign(takes_[index]);
    auto lock = assignment.checkpoint ? std::make_unique<FileLock>(*assignment.checkpoint) : nullptr;
    Film film = open_film(assignment);
    if (!film.is_empty)
      log::info("resuming from {}, at {} spp", assignment.checkpoint->string(), count_samples(film).least);
    return {std::move(assignment), std::move(metadata), plan_.outputs_of(takes_[index]).outputs,
            std::move(lock), std::move(film)};
  }

  void open_studio(std::vector<HiredDevice> devices, const Assignment& first) {
    Words names;
    for (const HiredDevice& device : devices)
      names.push_back(fmt::format("{} ({})", device.info.id(), device.info.name));
    log::info("rendering {} triangles at {}x{} on {}", stats_.triangles, stats_.size.x, stats_.size.y,
              fmt::join(names, ", "));
    studio_ = plan_.kernel().is_path_tracer()
                  ? make_path_studio(std::move(devices), first, options_.tile_rows)
                  : make_kernel_studio(std::move(devices[0]), first);
  }

  void start_devices(std::vector<HiredDevice> devices, const Assignment& first) {
    start_with_fallback(
        plan_.kernel(), options_.device, stats_.device, [&](const compute::DeviceInfo& device) {
          stats_.device = device;
          open_studio(devices.empty() ? hire_devices({device}) : std::exchange(devices, {}), first);
        });
    const std::vector<DeviceReport> reports = studio_->reports();
    const auto working = std::ranges::find(reports, false, &DeviceReport::has_failed);
    if (options_.denoiser && plan_.shares_samples())
      log::warning("--denoise: a part stays as it is, since `raykiln merge --denoise` denoises the whole");
    else
      denoiser_ = choose_denoiser(options_, working->device);
  }

  int render(std::vector<HiredDevice> devices) {
    std::optional<CrashNotice> crash_notice;
    if (!plan_.kernel().file.empty()) crash_notice.emplace(plan_.kernel().file);
    ReadyTake take = prepare(0);
    start_devices(std::move(devices), take.assignment);
    const DeferredStop stop;
    Progress progress(takes_.size());
    const auto is_stopped = [&stop] { return stop.is_requested(); };
    const size_t most_waiting =
        std::clamp<size_t>(most_waiting_pixels / plan_.region().pixels(), 1, std::max(thread_count() - 1, 1));
    // Its destructor waits, so a failure loses no picture that was finished before it.
    std::deque<std::future<void>> saving;
    const auto await_saving = [&](size_t most) {
      for (; saving.size() > most; saving.pop_front()) saving.front().get();
    };

    Stopwatch since_first;
    double first_busy_seconds = 0;
    for (size_t index = 0; index < takes_.size(); ++index) {
      std::future<ReadyTake> next;
      if (index + 1 < takes_.size())
        next = std::async(std::launch::async, &RenderRun::prepare, this, index + 1);
      const Stopwatch watch;
      const auto show = [&](const Headway& headway) {
        progress.show(index, headway.share_done, headway.samples);
      };
      Picture picture = studio_->shoot(
          take.assignment, std::move(take.film),
          {.is_stopped = is_stopped, .show = show, .save_interval = options_.checkpoint_interval});
      if (picture.samples.total == 0 && !picture.failure.empty()) throw Error("{}", picture.failure);
      if (picture.samples.total == 0) break;
      if (index == 0) {
        since_first.restart();
        first_busy_seconds = studio_->reports()[0].busy_seconds;
      }
      stats_.spp = picture.samples.least;
      ++stats_.pictures;
      const bool goes_on = picture.failure.empty() && next.valid() && !stop.is_requested();
      if (!goes_on) progress.finish();
      picture.metadata = std::move(take.metadata);
      saving.push_back(std::async(std::launch::async, save_picture, std::move(picture),
                                  std::move(take.outputs), std::cref(plan_.inputs()), denoiser_.get(),
                                  is_stopped, watch.seconds()));
      if (!goes_on) break;
      await_saving(most_waiting);
      take = next.get();
    }
    await_saving(0);
    record_devices();
    if (stats_.pictures > 1)
      stats_.busy_share = (stats_.devices[0].busy_seconds - first_busy_seconds) / since_first.seconds();
    return stop.exit_status();
  }

  void record_devices() {
    stats_.devices = studio_->reports();
    for (const DeviceReport& report : stats_.devices) {
      RenderStats& all = stats_.render;
      all = {std::max(all.build_seconds, report.render.build_seconds),
             std::max(all.compile_seconds, report.render.compile_seconds), all.paths + report.render.paths,
             all.rays + report.render.rays};
      stats_.render_seconds = std::max(stats_.render_seconds, report.seconds);
      stats_.device_bytes = std::max(stats_.device_bytes, report.bytes);
    }
  }

  const Options& options_;
  Stopwatch since_start_;
  RenderPlan plan_;
  std::vector<Take> takes_;
  std::unique_ptr<StillDenoiser> denoiser_;
  std::unique_ptr<Studio> studio_;
  RunStats stats_;
};

}  // namespace

int render_command(const Options& options) { return RenderRun(options).run(); }

}  // namespace raykiln
