#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <cstdlib>

#include "app/commands.h"
#include "app/consent.h"
#include "app/progress.h"
#include "app/reports.h"
#include "app/scene_counts.h"
#include "app/stats_file.h"
#include "app/stop_signal.h"
#include "core/log.h"
#include "io/file_cache.h"
#include "io/trust_file.h"
#include "render/custom/kernel_devices.h"
#include "viewer/crash_notice.h"

namespace raykiln {
namespace {

void seek_consent(RenderPlan& plan, const std::string& choice) {
  const KernelSettings& kernel = plan.kernel();
  if (kernel.scene_without_consent.empty()) return;
  const compute::DeviceInfo device = choose_devices_for(kernel, choice)[0];
  if (needs_consent(kernel, device) && ask_for_consent(kernel.scene_without_consent)) plan.trust_scene();
  check_consent(plan.kernel(), device);
}

void announce(const RunStats& stats, const std::vector<compute::DeviceInfo>& devices) {
  Words names;
  for (const compute::DeviceInfo& device : devices)
    names.push_back(fmt::format("{} ({})", device.id(), device.name));
  log::info("rendering {} triangles at {}x{} on {}", stats.triangles, stats.size.x, stats.size.y,
            fmt::join(names, ", "));
}

void record(const RenderReport& report, RunStats& stats) {
  stats.spp = report.samples;
  stats.images = report.images;
  stats.busy_share = report.busy_share;
  stats.devices = report.devices;
  if (!report.devices.empty()) stats.passes = report.devices[0].passes;
  stats.non_finite_samples = report.non_finite_samples;
  stats.non_finite_pixels = report.non_finite_pixels;
  for (const DeviceReport& device : report.devices) {
    RenderStats& all = stats.render;
    all = {std::max(all.build_seconds, device.render.build_seconds),
           std::max(all.compile_seconds, device.render.compile_seconds), all.paths + device.render.paths,
           all.rays + device.render.rays};
    stats.render_seconds = std::max(stats.render_seconds, device.seconds);
    stats.device_bytes = std::max(stats.device_bytes, device.bytes);
  }
}

/// Renders with a progress bar, and saves the work on a signal. Returns the exit status.
int render_on_terminal(Session& session, RenderPlan& plan, RunStats& stats) {
  std::optional<CrashNotice> crash_notice;
  if (!plan.kernel().file.empty()) crash_notice.emplace(plan.kernel().file);
  std::optional<DeferredStop> stop;
  std::optional<ProgressBar> bar;
  const Callbacks callbacks{
      .is_stopped = [&] { return stop && stop->is_requested(); },
      .on_progress = [&](const Progress& done) { bar->show(done.job, done.share_done, done.samples); },
      .on_devices = [&](const auto& devices) { announce(stats, devices); },
      .on_ready =
          [&] {
            stop.emplace();
            bar.emplace(plan.jobs());
          },
      .on_last_sample = [&] { bar.reset(); }};
  const auto output = plan.output();
  record(session.render(plan.jobs(), std::bind_front(&RenderPlan::job, &plan), *output, callbacks), stats);
  return stop ? stop->exit_status() : 0;
}

}  // namespace

int render_command(const Options& options) {
  const Stopwatch since_start;
  RenderRequest request = options.render;
  request.inputs = options.inputs;
  request.report = options.stats;
  FileCache files(request.max_texture_size);
  RenderPlan plan(std::move(request), describe_scene(options.inputs, options.overrides), files,
                  read_trust(options.trusts));
  if (options.stats) check_stats_file(*options.stats, plan.inputs());
  seek_consent(plan, options.session.device);

  Session session(options.session);
  session.open_devices(plan.kernel());
  plan.load();
  if (options.stats) check_stats_file(*options.stats, plan.inputs());
  RunStats stats{.triangles = count_parts(plan.assembly()).triangles,
                 .size = plan.region().size,
                 .load_seconds = since_start.seconds()};
  session.first_device();  // That there is none matters more than the scene's warnings.
  for (const std::string& warning : plan.assembly().scene.warnings) log::warning("{}", warning);
  const int status = render_on_terminal(session, plan, stats);
  plan.write_poses();
  stats.device = session.first_device();
  stats.total_seconds = since_start.seconds();
  if (options.stats) write_stats(*options.stats, stats_json(stats), plan.inputs());
  // All is written. Closing a GPU takes a tenth of a second, and a compiler cannot be interrupted.
  if (session.is_busy() || stats.device.is_gpu) {
    flush_output();
    std::_Exit(status);
  }
  return status;
}

}  // namespace raykiln
