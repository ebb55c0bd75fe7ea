#include "jobs/worker.h"

#include <algorithm>
#include <utility>

#include "core/stopwatch.h"
#include "render/denoise/guides.h"
#include "render/path/path_tracer.h"
#include "render/render_clock.h"

namespace raykiln {
namespace {

/// A device that has finished waits for the others' queued slices.
constexpr double shared_slice_seconds = 0.03;
/// A picture of 3840 x 2160 is one tile.
constexpr size_t most_tile_pixels = 1 << 23;
/// Listed in columns this high, neighbours in a warp are neighbours in the picture.
constexpr int listed_strip_rows = 4;

/// The pixels of a tile that are furthest behind.
struct Laggards {
  int samples = 0;
  int next_samples = 0;  ///< Where they catch up with others, or the round ends.
  size_t pixels = 0;
};

bool takes_part(const Round& round, int x, int y) { return !round.only || round.only->is_noisy(x, y); }

Laggards find_laggards(const Film& film, Rows tile, const Round& round) {
  const int width = film.size().x;
  if (film.is_empty) return {0, round.samples, size_t(tile.count()) * width};
  Laggards found{round.samples, round.samples};
  for (int y = tile.first; y < tile.end; ++y)
    for (int x = 0; x < width; ++x) {
      if (!takes_part(round, x, y)) continue;
      const int samples = int(film.pixels[size_t(y) * width + x].samples);
      if (samples < found.samples)
        found = {samples, found.samples, 1};
      else if (samples == found.samples)
        ++found.pixels;
      else
        found.next_samples = std::min(found.next_samples, samples);
    }
  return found;
}

}  // namespace

Worker::Worker(std::unique_ptr<compute::Device> device, std::shared_ptr<const Scene> scene,
               GeometryCache& cache)
    : device_(std::move(device)),
      scene_(std::move(scene)),
      tracer_(std::make_unique<PathTracer>(*device_, *scene_, &cache)),
      unused_frame_(device_->create_texture({.size = ivec3(1)})),
      slice_seconds_(headless_slice_seconds),
      pacer_(*device_, slice_seconds_),
      report_{device_->info()} {
  tracer_->restart(*scene_, {last_tile_});
  const Stopwatch first_launch;
  tracer_->advance({.paths = 1, .sample_limit = 1}, *unused_frame_);
  const RenderStats stats = tracer_->stats();
  rays_counted_ = stats.rays;
  report_.render = {stats.build_seconds, stats.compile_seconds + first_launch.seconds()};
  first_compile_seconds_ = device_->compile_seconds();
}

Worker::~Worker() = default;

void Worker::show(const std::shared_ptr<const Scene>& scene) {
  if (scene == scene_) return;
  if (!tracer_->is_quick_change(*scene)) {
    layer_kernel_.reset();
    guides_.reset();
  }
  // With the last tile's size, the tracer keeps its buffer.
  tracer_->restart(*scene, {last_tile_});
  rays_counted_ = 0;
  scene_ = scene;
}

bool Worker::fill_tile(Film& film, Rows tile, const Round& round, Signals& signals) {
  const std::span sums = tile.of(film.pixels, film.size().x);
  for (;;) {
    const auto [from, to, pixels] = find_laggards(film, tile, round);
    if (from >= round.samples) return true;
    if (signals.halt != Halt::no) return false;
    if (pixels == sums.size()) {
      last_tile_ = tile.within(film.shot.region);
      tracer_->resume({last_tile_, film.shot.first_sample + from}, {}, from > 0 ? sums : sums.first(0));
      if (!trace(to - from, sums, signals)) return false;
    } else if (!fill_listed(film, tile, round, from, to, signals)) {
      return false;
    }
    if (to == round.samples) return true;
  }
}

bool Worker::fill_listed(Film& film, Rows tile, const Round& round, int from, int to, Signals& signals) {
  const Region& region = film.shot.region;
  std::vector<uint32_t> listed;
  std::vector<RkFilmPixel*> places;
  for (const Rows strip : split_rows(tile, listed_strip_rows))
    for (int x = 0; x < region.size.x; ++x)
      for (int y = strip.first; y < strip.end; ++y) {
        RkFilmPixel& pixel = film.pixels[size_t(y) * region.size.x + x];
        if (!takes_part(round, x, y) || int(pixel.samples) != from) continue;
        listed.push_back(uint32_t(region.corner.y + y) << 16 | uint32_t(region.corner.x + x));
        places.push_back(&pixel);
      }
  std::vector<RkFilmPixel> sums(places.size());
  for (size_t i = 0; i < sums.size(); ++i) sums[i] = *places[i];
  tracer_->resume({.first_sample = film.shot.first_sample + from}, listed, sums);
  const bool is_done = trace(to - from, sums, signals);
  for (size_t i = 0; i < sums.size(); ++i) *places[i] = sums[i];
  return is_done;
}

bool Worker::trace(int samples, std::span<RkFilmPixel> sums, Signals& signals) {
  const RenderClock clock(*device_);
  const uint64_t paths_before = pacer_.finished_paths();
  auto await = [&, told = paths_before](size_t unfinished) mutable {
    pacer_.wait(unfinished);
    signals.paths += pacer_.finished_paths() - std::exchange(told, pacer_.finished_paths());
  };
  for (int limit = samples; tracer_->samples() < limit && signals.halt != Halt::now; await(1)) {
    if (signals.halt == Halt::at_whole_sample) limit = std::min(limit, tracer_->samples() + 1);
    pacer_.advance(*tracer_, {.sample_limit = limit}, *unused_frame_);
  }
  await(0);
  report_.seconds += clock.seconds();
  report_.render.compile_seconds += clock.compile_seconds();
  tracer_->film().read_bytes(std::as_writable_bytes(sums), 0);

  const uint64_t rays = tracer_->stats().rays;
  report_.render.rays += rays - std::exchange(rays_counted_, rays);
  report_.render.paths += pacer_.finished_paths() - paths_before;
  report_.busy_seconds = pacer_.busy_seconds();
  report_.bytes = std::max(report_.bytes, device_->allocated_bytes());
  return tracer_->samples() >= samples;
}

int Worker::tile_rows(int width) const {
  const compute::DeviceInfo& info = device_->info();
  // The guides are the largest buffer that a tile needs.
  const size_t affordable = std::min(info.memory_bytes / 8, info.max_buffer_bytes) / sizeof(RkGuide);
  return int(std::max<size_t>(std::min(most_tile_pixels, affordable) / width, 1));
}

double Worker::speed() const {
  return is_measured() ? pacer_.paths_per_second() : double(pacer_.slice_paths()) / slice_seconds_;
}

void Worker::set_shares_work(bool shares) {
  slice_seconds_ = shares ? shared_slice_seconds : headless_slice_seconds;
  pacer_.set_slice_seconds(slice_seconds_);
}

compute::Kernel& Worker::layer_kernel() {
  const DeviceScene& scene = tracer_->device_scene();
  if (!layer_kernel_)
    layer_kernel_ =
        device_->build({.resource = "entry/layers.cl", .defines = scene.defines(), .fast_math = true})
            ->kernel("trace_layers");
  scene.bind(*layer_kernel_);
  return *layer_kernel_;
}

Guides& Worker::guides() {
  if (!guides_) guides_ = std::make_unique<Guides>(*device_, tracer_->device_scene());
  return *guides_;
}

}  // namespace raykiln
