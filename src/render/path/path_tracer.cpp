#include "render/path/path_tracer.h"

#include <algorithm>
#include "core/stopwatch.h"
#include "render/feature_switches.h"
#include "render/upload/packed_shaders.h"

namespace raykiln {
namespace {

Scene without_photons(Scene scene) {
  scene.render.caustics = Caustics::paths;
  return scene;
}

}  // namespace

PathTracer::PathTracer(compute::Device& device, const Scene& scene, GeometryCache* cache,
                       Scheduling scheduling)
    : device_(device),
      clock_(device),
      scene_(device, scene, cache),
      trainer_(device, scene_),
      photons_(device, scene_),
      wavefront_(scheduling == Scheduling::best ? device.info().is_gpu
                                                : scheduling == Scheduling::wavefront) {
  // The photons' program is the slowest that holds the shaders, so an edited one is drafted without it.
  if (!device.info().compiler_blocks())
    scene_.programs()->defer(photons_.program().resource(), shader_header);
  compile(scene);
}

Defines PathTracer::defines_for(const Scene& scene) const {
  Defines defines = scene_.defines();
  defines.insert(scene.kernel.defines.begin(), scene.kernel.defines.end());
  return defines;
}

void PathTracer::compile(const Scene& scene) {
  const Stopwatch watch;
  const Defines defines = defines_for(scene);
  may_use_photons_ |= may_use_photons(scene);
  // The first sample will need both, and a GPU's host has the cores to compile all at once.
  const bool starts_all = may_use_photons(scene) && photons_.has_sources() && device_.info().is_gpu;
  // Training only steers samples, so it can do without the shaders, and need not be compiled for each edit.
  trainer_.program().set_defines(without_shaders(without_layers(defines)));
  photons_.program().set_defines(without_layers(defines));
  if (starts_all) {
    trainer_.program().start();
    photons_.program().start();
  }
  schedule_ = wavefront_ ? make_wavefront_schedule(*scene_.programs(), defines, clock_)
                         : make_loop_schedule(*scene_.programs(), defines, clock_);
  if (!resolve_) {
    const auto program = device_.build({.resource = "entry/resolve.cl"});
    resolve_ = program->kernel("resolve");
    show_noise_ = program->kernel("show_noise");
  }
  if (starts_all && !is_draft_) compile_ahead();
  defines_ = defines;
  compile_seconds_ += watch.seconds();
}

void PathTracer::compile_ahead() {
  while (!has_later_programs()) {
  }
}

bool PathTracer::has_later_programs() {
  bool is_ready = trainer_.program().is_ready();
  is_ready &= trainer_.fitting_program().is_ready();
  // Otherwise the window would wait for it when a small light is added.
  if (may_use_photons_ && device_.info().is_gpu) is_ready &= photons_.program().is_ready();
  return is_ready;
}

bool PathTracer::has_same_source(const Scene& scene) const {
  // The first shader, and the loss of the last, change which programs the wavefront has.
  return scene.kernel.is_path_tracer() && defines_for(scene) == defines_ &&
         (!wavefront_ || has_shaders(scene) == has_shaders(defines_)) &&
         (may_use_photons_ || !may_use_photons(scene));
}

bool PathTracer::is_quick_change(const Scene& scene) const {
  return has_same_source(scene) && scene_.is_quick_change(scene);
}

std::function<void()> PathTracer::preparation_for(const Scene& scene) const {
  return has_same_source(scene) ? scene_.preparation_for(scene) : nullptr;
}

void PathTracer::restart(const Scene& scene, const SampleRange& range) {
  scene_.update_and_merge(scene);
  const Defines defines = defines_for(scene);
  const bool has_new_shader = defines.at(shader_header) != defines_.at(shader_header);
  is_draft_ = (has_new_shader || (is_draft_ && !can_improve_draft())) && range.is_interactive &&
              !device_.info().compiler_blocks() && may_use_photons(scene) && photons_.has_sources();
  if (defines != defines_) compile(scene);
  schedule_->bind(scene_, scene.render);
  trainer_.restart(scene);
  scene_.reset_rays();
  blurred_ = scene.shutter > 0 && duration(scene) > 0 ? std::optional(scene) : std::nullopt;
  if (is_draft_)
    photons_.restart(without_photons(scene), blurred_.has_value(), false);
  else
    photons_.restart(scene, blurred_.has_value(), range.is_interactive);
  resume(range, {}, {});
}

void PathTracer::resume(const SampleRange& range, std::span<const uint32_t> listed,
                        std::span<const RkFilmPixel> sums, std::span<const vec4> layers) {
  range_ = {listed.empty() ? range.region : Region{}, range.first_sample};
  pixels_ = listed.empty() ? range.region.pixels() : listed.size();
  if (!film_.listed || !listed.empty()) film_.listed = device_.upload(listed);
  const auto start_from = [&](BufferPointer& buffer, size_t pixel_bytes, auto values) {
    if (!buffer || buffer->bytes() != pixels_ * pixel_bytes) {
      buffer.reset();
      buffer = device_.create_buffer(pixels_ * pixel_bytes);
    }
    if (!values.empty())
      buffer->write(values);
    else if (pixel_bytes > 0)
      buffer->clear();
  };
  start_from(film_.sums, sizeof(RkFilmPixel), sums);
  start_from(film_.layers, film_layers(defines_) * sizeof(vec4), layers);
  samples_ = 0;
  pixels_ahead_ = 0;
}

uint64_t PathTracer::prepare(const Slice& slice) {
  return samples_ < slice.sample_limit ? prepare_next_sample(slice.paths) : 0;
}

uint64_t PathTracer::prepare_next_sample(uint64_t paths) {
  if (photons_.needs_plan(next_sample())) {
    if (!trainer_.program().is_ready() || !photons_.program().is_ready()) return 1;
    photons_.plan([&](const PhotonBuffers& none) { return trainer_.survey(none); });
  }
  const std::optional<uint32_t> due = trainer_.due_for(next_sample());
  if (due && !has_later_programs()) return 1;
  // With motion blur, `trace` makes each sample's map. The device has the moment of sample 0 now.
  if (blurred_ && !due) return 0;
  clock_.begin("photons");
  uint64_t queued = photons_.trace(blurred_ ? 0 : due.value_or(next_sample()), paths);
  clock_.begin("training");
  if (queued == 0 && due) queued = trainer_.train(paths, photons_.buffers());
  clock_.begin(nullptr);
  return queued;
}

uint64_t PathTracer::advance(const Slice& slice, compute::Texture&) {
  if (samples_ >= slice.sample_limit) return 0;
  if (Deformer* deformer = scene_.deformer()) deformer->adopt_rebuilt_bvhs();
  while (prepare_next_sample(UINT32_MAX) > 0) {
  }
  const uint64_t pixels = pixels_;
  if (pixels_ahead_ == 0 && slice.paths >= pixels) {
    const uint32_t samples =
        std::min<uint64_t>({slice.paths / pixels, uint64_t(slice.sample_limit - samples_),
                            schedule_->capacity(), trainer_.end_of_iteration(next_sample()) - next_sample(),
                            photons_.end_of_map(next_sample()) - next_sample()});
    trace(0, pixels, samples);
    samples_ += samples;
    return pixels * samples;
  }
  const uint32_t run = std::clamp<uint64_t>(slice.paths, 1, pixels - pixels_ahead_);
  trace(pixels_ahead_, run, 1);
  pixels_ahead_ = (pixels_ahead_ + run) % pixels;
  if (pixels_ahead_ == 0) ++samples_;
  return run;
}

void PathTracer::trace(uint32_t first_pixel, uint32_t pixels, uint32_t samples) {
  const uint32_t first_sample = next_sample();
  if (!blurred_) return trace_batches(first_pixel, pixels, first_sample, samples);
  Scene moment = *blurred_;
  for (uint32_t sample = first_sample; sample < first_sample + samples; ++sample) {
    set_time(moment, sample_time(*blurred_, sample));
    scene_.update(moment);
    schedule_->bind(scene_, moment.render);
    photons_.trace(sample, UINT32_MAX, &moment);
    trace_batches(first_pixel, pixels, sample, 1);
  }
  // Picking and the layers see the middle of the shutter's time.
  scene_.update(*blurred_);
}

void PathTracer::trace_batches(uint32_t first_pixel, uint32_t pixels, uint32_t first_sample,
                               uint32_t samples) {
  const Region& region = range_.region;
  const uint32_t most = schedule_->capacity() / samples, batches = (pixels + most - 1) / most;
  const uint32_t each = (pixels + batches - 1) / batches;
  for (uint32_t done = 0; done < pixels; done += each)
    schedule_->trace({region.corner.x, region.corner.y, region.size.x, region.size.y, first_pixel + done,
                      std::min(each, pixels - done), first_sample, samples},
                     trainer_.cells_for(first_sample), photons_.buffers(), film_);
}

void PathTracer::resolve_with(compute::Kernel& kernel, compute::Texture& frame) {
  const ivec2 size = range_.region.size;
  kernel.set("frame", frame);
  kernel.set("film", *film_.sums);
  kernel.set("width", size.x);
  kernel.set("height", size.y);
  device_.launch(kernel, {.threads = {size, 1}, .block = ivec3(16, 8, 1)});
}

RenderStats PathTracer::stats() const {
  return {scene_.work().build_seconds, compile_seconds_, samples_ * pixels_ + pixels_ahead_, scene_.rays()};
}

}  // namespace raykiln
