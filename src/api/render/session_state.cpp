#include "api/render/session_state.h"

#include <algorithm>

#include "document/names.h"
#include "document/settings.h"

namespace raykiln_v1::detail {
namespace {

/// In seconds. A GPU reports after each of its slices, far more often than a host can show.
constexpr double progress_interval = 0.05;

}  // namespace

HostCallbacks::HostCallbacks(const std::function<void(const render::Progress&)>& report,
                             const std::stop_token& stop, size_t jobs) {
  is_stopped = [this, stop] { return has_thrown_ || stop.stop_requested(); };
  on_progress = [this, report, jobs](const engine::Progress& progress) {
    const double share = (double(progress.job) + progress.share_done) / double(jobs);
    if (since_report_ && since_report_->seconds() < progress_interval && share < 1) return;
    since_report_.emplace();
    try {
      if (report && !has_thrown_) report({share, progress.samples});
    } catch (...) {
      thrown_ = std::current_exception();
      has_thrown_ = true;
    }
  };
}

render::Keys keys_of(const render::Options& options) {
  render::Keys keys;
  if (options.size != std::array{0, 0}) keys.emplace_back("render.size", options.size);
  if (options.spp) keys.emplace_back("render.spp", *options.spp);
  return keys;
}

engine::RenderJob job_for(const Snapshot& snapshot, const render::Options& options) {
  using render::Denoiser;
  engine::RenderJob job = engine::RenderJob::whole(snapshot.assembly.scene);
  if (options.time_limit && !(*options.time_limit > 0))
    throw engine::Error("time_limit = {}: expected seconds above 0", *options.time_limit);
  job.goal.seconds = options.time_limit;
  if (options.time_limit && !snapshot.has_spp)
    job.goal.samples = int(engine::find_setting(engine::SectionKind::render, "spp")->form.range.high);
  const engine::Words known(engine::aov_names.begin(), engine::aov_names.end());
  for (const std::string& name : options.aovs) {
    if (std::ranges::count(known, name) == 0)
      throw engine::Error("aov {}: {}", name, engine::no_such("AOV", name, known));
    job.aovs.insert(name);
  }
  const bool is_in_scene = job.scene.render.denoise && !job.scene.kernel.plain;
  if (options.denoiser == Denoiser::best || is_in_scene) job.denoiser = engine::DenoiserChoice::best;
  if (options.denoiser == Denoiser::oidn) job.denoiser = engine::DenoiserChoice::oidn;
  if (options.denoiser == Denoiser::builtin) job.denoiser = engine::DenoiserChoice::builtin;
  engine::check_kernel_supports(job);
  return job;
}

engine::Scene next_frame(engine::Scene scene, double fps) {
  if (!(fps > 0)) throw engine::Error("fps = {}: expected a number above 0", fps);
  set_time(scene, scene.time + 1 / fps);
  return scene;
}

}  // namespace raykiln_v1::detail
