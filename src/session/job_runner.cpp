#include "session/job_runner.h"

#include "core/log.h"
#include "core/stopwatch.h"
#include "render/feature_switches.h"
#include "session/denoise/kernel_inputs.h"
#include "session/devices/aovs.h"
#include "session/devices/sampling.h"
#include "session/film/checkpoint.h"
#include "session/film/light_layers.h"
#include "session/kernel_outputs.h"

namespace raykiln {
namespace {

constexpr size_t max_plain_film_pixels = 1 << 25, strip_pixels = 1 << 23;

/// Sums take twice the memory of colours. A large image that has no use for them is finished strip by strip.
bool renders_in_strips(const RenderJob& job) {
  return job.scene.kernel.is_path_tracer() && job.range.region.pixels() > max_plain_film_pixels &&
         !job.needs_film() && !job.has_light_layers() && !job.checkpoint && !job.goal.seconds &&
         !job.goal.noise;
}

/// The most of the film's samples that guides follow.
int guide_samples(const RenderJob& job) {
  if (job.scene.kernel.plain) return 0;
  return job.denoiser ? INT32_MAX : job.part_guide_samples;
}

std::optional<Backdrop> backdrop_of(const RenderJob& job) {
  if (!job.scene.film.backdrop) return std::nullopt;
  const vec2 size = job.scene.render.size;
  return job.scene.film.backdrop->cropped(vec2(job.range.region.corner) / size,
                                          vec2(job.range.region.size) / size);
}

class JobRunner {
 public:
  JobRunner(const RenderJob& job, DevicePool& pool, const Callbacks& callbacks, RenderResult& result)
      : job_(job), pool_(pool), callbacks_(callbacks), result_(result) {}

  void fill_whole() {
    Film& film = result_.film;
    const SamplingGoal& goal = job_.goal;
    if (film.kernel && job_.needs_film()) film.kernel->earlier_images.emplace();
    const bool has_known_counts = film.is_empty && !goal.seconds && !goal.noise;
    const bool is_filled = fill_and_save();
    result_.samples = is_filled && has_known_counts ? SampleCounts{goal.samples, goal.samples,
                                                                   goal.samples * film.range.region.pixels()}
                                                    : count_samples(film);
    if (film.kernel) read_kernel_image();
    if (!is_filled) return;
    if (const int samples = std::min(guide_samples(job_), result_.samples.least); samples > 0) {
      auto guides = trace_guides(pool_, job_.range, samples, callbacks_.is_stopped);
      if (!guides) return;
      result_.guides = std::move(*guides);
      if (!job_.scene.kernel.is_path_tracer())
        shows_view_ ? fit_guides(film, result_.guides) : flatten_guides(result_.guides);
    }
    result_.is_complete = true;
  }

  void fill_strips() {
    const Region& region = job_.range.region;
    result_.colors = FloatImage(region.size);
    SampleCounts counts;
    Film film;
    for (const Rows strip : split_rows({0, region.size.y}, int(strip_pixels / region.size.x))) {
      Callbacks within = callbacks_;
      within.on_progress = [&](const Progress& progress) {
        callbacks_.on_progress(
            {(strip.first + progress.share_done * strip.count()) / region.size.y, progress.samples});
      };
      film.clear({strip.within(region), job_.range.first_sample});
      const bool is_filled = fill_film(pool_, film, job_.goal, within);
      resolve_film(film, strip.of(result_.colors.pixels, region.size.x));
      counts.add(count_samples(film));
      result_.samples = counts;
      if (strip.end < region.size.y) result_.samples.least = 0;
      if (!is_filled) return;
    }
    result_.is_complete = true;
  }

 private:
  bool fill_and_save() {
    Checkpointing checkpointing{.interval = job_.checkpoint_interval};
    // A disk that is full now may have room later, and the image may go to another one.
    if (job_.checkpoint)
      checkpointing.save = [this] {
        if (const std::string failure = save_checkpoint(); !failure.empty())
          log::warning("{}; the render goes on", failure);
      };
    try {
      const bool is_filled =
          fill_film(pool_, result_.film, job_.goal, callbacks_, checkpointing, previewer());
      result_.failure = save_checkpoint();
      return is_filled;
    } catch (const Error&) {
      // A kernel's state was on the device that failed.
      if (!result_.film.kernel) save_checkpoint();
      throw;
    }
  }

  std::function<void()> previewer() {
    if (!callbacks_.on_preview) return nullptr;
    return [this] {
      if (!result_.film.kernel) return callbacks_.on_preview(resolve_film(result_.film));
      pool_.on_best(
          [&](DeviceWorker& worker) { callbacks_.on_preview(worker.read_kernel_image(result_.film)); });
    };
  }

  /// Returns why it failed, or nothing.
  std::string save_checkpoint() {
    if (!job_.checkpoint) return {};
    Film& film = result_.film;
    if (film.kernel) pool_.on_best([&](DeviceWorker& worker) { worker.read_kernel_state(film); });
    try {
      write_checkpoint(*job_.checkpoint, job_.fingerprint, film);
      return {};
    } catch (const Error& failure) {
      return failure.what();
    }
  }

  void read_kernel_image() {
    pool_.on_best([&](DeviceWorker& worker) {
      result_.colors = worker.read_kernel_image(result_.film);
      read_kernel_outputs(*worker.pipeline().custom(), job_, result_);
      shows_view_ = worker.pipeline().custom()->uses_camera();
    });
    if (!job_.needs_film()) return;
    const auto earlier = std::move(result_.film.kernel->earlier_images);
    result_.film = film_of(result_.colors, job_.range, result_.samples.least);
    if (earlier) estimate_variance(*earlier, result_.film);
  }

  const RenderJob& job_;
  DevicePool& pool_;
  const Callbacks& callbacks_;
  RenderResult& result_;
  bool shows_view_ = true;
};

}  // namespace

OpenJob open_job(RenderJob job) {
  check_kernel_supports(job);
  job.scene.render.has_light_layers = job.has_light_layers();
  OpenJob open{std::move(job)};
  const RenderJob& opened = open.job;
  if (renders_in_strips(opened)) return open;
  open.film = opened.scene.kernel.is_path_tracer() ? Film(opened.range, film_layers(opened.scene))
                                                   : Film::of_kernel(opened.range);
  if (!opened.checkpoint) return open;
  open.checkpoint_lock = std::make_unique<FileLock>(*opened.checkpoint);
  resume_from_checkpoint(*opened.checkpoint, opened.fingerprint, open.film);
  if (!open.film.is_empty)
    log::info("resuming from {}, at {} spp", opened.checkpoint->string(), count_samples(open.film).least);
  return open;
}

void compile_for(const RenderJob& job, DevicePool& pool) {
  const Region corner{ivec2(0), ivec2(1)};
  const Callbacks never_stops;
  trace_aovs(pool, job, corner, never_stops.is_stopped);
  if (RenderResult unused; job.aovs.contains("cryptomatte"))
    trace_cryptomatte(pool, job.scene, corner, unused, never_stops.is_stopped);
  if (guide_samples(job) > 0) trace_guides(pool, {corner}, 1, never_stops.is_stopped);
}

RenderResult run_job(const RenderJob& job, Film film, DevicePool& pool, const Callbacks& callbacks) {
  const Stopwatch watch;
  pool.set_scene(job.scene);
  if (job.follows_gap && film.kernel)
    pool.on_best([](DeviceWorker& worker) {
      if (worker.pipeline().custom()->plan().remembers())
        throw UsageError(
            "the kernel keeps memory from frame to frame, so --part and --skip-existing cannot leave any "
            "out; --checkpoint can resume it");
    });
  // The AOVs come first, so that a signal finds them ready.
  auto aovs = trace_aovs(pool, job, job.range.region, callbacks.is_stopped);
  RenderResult result{.aovs = std::move(aovs).value_or(ImagePlanes()),
                      .backdrop = backdrop_of(job),
                      .film = std::move(film),
                      .metadata = describe_view(job.scene, job.range.region),
                      .is_complete = false};
  result.metadata.insert(job.metadata.begin(), job.metadata.end());
  describe_ids(job.scene, job.aovs, result.metadata);
  if (job.aovs.contains("cryptomatte"))
    trace_cryptomatte(pool, job.scene, job.range.region, result, callbacks.is_stopped);
  try {
    JobRunner runner(job, pool, callbacks, result);
    if (renders_in_strips(job))
      runner.fill_strips();
    else
      runner.fill_whole();
  } catch (const Error& failure) {
    if (result.film.kernel && result.colors.pixels.empty()) throw;
    result.failure = failure.what();
    if (!result.film.is_empty) result.samples = count_samples(result.film);
  }
  resolve_light_layers(result.film, job.scene, job.aovs, result.aovs);
  result.film.layer_sums = std::vector<vec4>();
  result.seconds = watch.seconds();
  return result;
}

}  // namespace raykiln
