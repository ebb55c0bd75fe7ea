#include "session/session.h"

#include <algorithm>
#include <atomic>

#include "api/render/array_output.h"
#include "api/render/scene_state.h"
#include "compute/devices.h"
#include "core/stopwatch.h"
#include "document/names.h"
#include "document/settings.h"
#include "render/custom/custom_renderer.h"
#include "session/output/file_output.h"

namespace raykiln_v1::detail {

struct SessionState {
  SessionState(std::shared_ptr<SceneState> followed, std::string_view device)
      : scene(std::move(followed)), session({.device = std::string(device)}) {
    open_devices(scene->kernel());
  }
  SessionState(const SessionState&) = delete;
  SessionState& operator=(const SessionState&) = delete;
  ~SessionState() {
    const engine::compute::ThreadContextGuard guard(backend);
    session.close_devices({});
  }

  void open_devices(const engine::KernelSettings& kernel) {
    const engine::compute::ThreadContextGuard guard(backend);
    session.open_devices(kernel);
    backend = session.first_device().backend;
  }

  std::mutex mutex;
  std::shared_ptr<SceneState> scene;
  engine::Session session;
  engine::compute::Backend backend = engine::compute::Backend::opencl;
};

}  // namespace raykiln_v1::detail

namespace raykiln_v1::render {
namespace {

/// In seconds. A GPU reports after each of its slices, far more often than a host can show.
constexpr double progress_interval = 0.05;

/// As keys, they are checked by the table of settings, and the camera is framed for the size.
Keys keys_of(const Options& options) {
  Keys keys;
  if (options.size != std::array{0, 0}) keys.emplace_back("render.size", options.size);
  if (options.spp) keys.emplace_back("render.spp", *options.spp);
  return keys;
}

engine::RenderJob job_for(const detail::Snapshot& snapshot, const Options& options) {
  engine::RenderJob job = engine::RenderJob::whole(snapshot.scene);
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
  const bool is_in_scene = snapshot.scene.render.denoise && !snapshot.scene.kernel.plain;
  if (options.denoiser == Denoiser::best || is_in_scene) job.denoiser = engine::DenoiserChoice::best;
  if (options.denoiser == Denoiser::oidn) job.denoiser = engine::DenoiserChoice::oidn;
  if (options.denoiser == Denoiser::builtin) job.denoiser = engine::DenoiserChoice::builtin;
  engine::check_kernel_supports(job);
  return job;
}

std::unique_ptr<engine::FileOutput> file_output(const detail::Snapshot& snapshot, const Options& options) {
  if (options.outputs.empty()) return nullptr;
  engine::FileSet inputs;
  inputs.add(snapshot.files);
  inputs.add(engine::kernel_files(snapshot.scene.kernel));
  engine::check_outputs({{options.outputs}}, inputs, snapshot.scene.render.size);
  engine::warn_of_lost_alpha(options.outputs, snapshot.scene.film);
  return std::make_unique<engine::FileOutput>(std::vector<std::vector<engine::Path>>{options.outputs},
                                              inputs);
}

}  // namespace

Session::Session(const Scene& scene, std::string_view device)
    : Handle(
          detail::for_host([&] { return std::make_shared<detail::SessionState>(state_of(scene), device); })) {
}

Image Session::render(const Options& options) {
  // The host's exception is kept out of the engine, which then ends as for any stop.
  std::exception_ptr thrown;
  std::atomic<bool> has_thrown = false;
  engine::Callbacks callbacks;
  callbacks.is_stopped = [&] { return has_thrown || options.stop.stop_requested(); };
  std::optional<engine::Stopwatch> since_report;
  callbacks.on_progress = [&](const engine::Progress& progress) {
    if (since_report && since_report->seconds() < progress_interval && progress.share_done < 1) return;
    since_report.emplace();
    try {
      if (options.on_progress && !has_thrown) options.on_progress({progress.share_done, progress.samples});
    } catch (...) {
      thrown = std::current_exception();
      has_thrown = true;
    }
  };

  Image image;
  detail::for_host([&] {
    const std::lock_guard lock(state_->mutex);
    const detail::Snapshot snapshot = state_->scene->snapshot(keys_of(options));
    const engine::RenderJob job = job_for(snapshot, options);
    const auto files = file_output(snapshot, options);
    image.width = job.range.region.size.x;
    image.height = job.range.region.size.y;
    detail::ArrayOutput output(image, files.get());
    state_->open_devices(job.scene.kernel);
    const engine::compute::ThreadContextGuard guard(state_->backend);
    state_->session.render(job, output, callbacks);
  });
  if (thrown) std::rethrow_exception(thrown);
  return image;
}

}  // namespace raykiln_v1::render
