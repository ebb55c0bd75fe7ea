#include "session/devices/device_worker.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/log.h"
#include "core/stopwatch.h"
#include "render/feature_switches.h"
#include "render/render_clock.h"

namespace raykiln {
namespace {

/// A device that has finished waits for the others' queued slices.
constexpr double shared_slice_seconds = 0.03;
/// An image of 3840 x 2160 is one tile.
constexpr size_t max_tile_pixels = 1 << 23;
/// Listed in columns this high, neighbours in a warp are neighbours in the image.
constexpr int listed_strip_rows = 4;

/// The pixels of a tile that are furthest behind.
struct LeastSampled {
  int samples = 0;
  int next_samples = 0;  ///< Where they catch up with others, or the round ends.
  size_t pixels = 0;
};

bool takes_part(const Round& round, int x, int y) { return !round.only || round.only->is_noisy(x, y); }

LeastSampled find_least_sampled(const Film& film, Rows tile, const Round& round) {
  const int width = film.size().x;
  if (film.is_empty) return {0, round.samples, size_t(tile.count()) * width};
  LeastSampled found{round.samples, round.samples};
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

DeviceWorker::DeviceWorker(std::unique_ptr<compute::Device> device, std::shared_ptr<const Scene> scene,
                           GeometryCache& cache)
    : device_(std::move(device)),
      scene_(std::move(scene)),
      pipeline_(*device_, *scene_, {.geometry_cache = &cache}),
      frame_(device_->create_texture({.size = ivec3(1)})),
      slice_seconds_(headless_slice_seconds),
      pacer_(*device_, slice_seconds_),
      report_{device_->info()} {
  pipeline_.restart(*scene_, {last_tile_});
  // Some drivers finish compiling at the first launch.
  const Stopwatch first_launch;
  if (PathTracer* tracer = pipeline_.tracer())
    tracer->advance({.paths = 1, .sample_limit = 1}, *frame_);
  else
    for (const std::string& warning : pipeline_.custom()->warnings())
      log::write_lines(log::Level::warning, warning);
  const RenderStats stats = pipeline_.renderer().stats();
  rays_counted_ = stats.rays;
  report_.render = {stats.build_seconds, stats.compile_seconds + first_launch.seconds()};
  first_compile_seconds_ = device_->compile_seconds();
}

void DeviceWorker::set_scene(const std::shared_ptr<const Scene>& scene) {
  if (scene == scene_) return;
  // With the last tile's size, the path tracer keeps its buffer.
  pipeline_.restart(*scene, {last_tile_});
  rays_counted_ = 0;
  is_kernel_started_ = false;
  scene_ = scene;
}

bool DeviceWorker::fill_tile(Film& film, Rows tile, const Round& round, Signals& signals) {
  if (film.kernel) return fill_kernel(film, round.samples, signals);
  const std::span sums = tile.of(film.pixels, film.size().x);
  const std::span layers = tile.of(film.layer_sums, film.size().x * film.layers);
  for (;;) {
    const auto [from, to, pixels] = find_least_sampled(film, tile, round);
    if (from >= round.samples) return true;
    if (signals.halt != Halt::no) return false;
    if (pixels == sums.size()) {
      last_tile_ = tile.within(film.range.region);
      pipeline_.tracer()->resume({last_tile_, film.range.first_sample + from}, {},
                                 from > 0 ? sums : sums.first(0), from > 0 ? layers : layers.first(0));
      if (!trace(to - from, sums, layers, signals, round.seconds)) return false;
    } else if (!fill_listed(film, tile, round, from, to, signals)) {
      return false;
    }
    if (to == round.samples) return true;
  }
}

bool DeviceWorker::fill_own_film(const SampleRange& range, int samples, Signals& signals) {
  last_tile_ = range.region;
  pipeline_.tracer()->resume(range, {}, {});
  return take_samples(samples, signals);
}

bool DeviceWorker::fill_listed(Film& film, Rows tile, const Round& round, int from, int to,
                               Signals& signals) {
  const Region& region = film.range.region;
  std::vector<uint32_t> listed;
  std::vector<size_t> places;
  for (const Rows strip : split_rows(tile, listed_strip_rows))
    for (int x = 0; x < region.size.x; ++x)
      for (int y = strip.first; y < strip.end; ++y) {
        const size_t place = size_t(y) * region.size.x + x;
        if (!takes_part(round, x, y) || int(film.pixels[place].samples) != from) continue;
        listed.push_back(uint32_t(region.corner.y + y) << 16 | uint32_t(region.corner.x + x));
        places.push_back(place);
      }
  std::vector<RkFilmPixel> sums(places.size());
  std::vector<vec4> layers(places.size() * film.layers);
  for (size_t i = 0; i < sums.size(); ++i) {
    sums[i] = film.pixels[places[i]];
    std::copy_n(film.layer_sums.data() + places[i] * film.layers, film.layers,
                layers.data() + i * film.layers);
  }
  pipeline_.tracer()->resume({.first_sample = film.range.first_sample + from}, listed, sums, layers);
  const bool is_done = trace(to - from, sums, layers, signals);
  for (size_t i = 0; i < sums.size(); ++i) {
    film.pixels[places[i]] = sums[i];
    std::copy_n(layers.data() + i * film.layers, film.layers,
                film.layer_sums.data() + places[i] * film.layers);
  }
  return is_done;
}

bool DeviceWorker::trace(int samples, std::span<RkFilmPixel> sums, std::span<vec4> layers, Signals& signals,
                         std::optional<double> seconds) {
  const bool is_done = take_samples(samples, signals, 1, seconds);
  if (!layers.empty()) pipeline_.tracer()->layers().read_bytes(std::as_writable_bytes(layers), 0);
  pipeline_.tracer()->film().read_bytes(std::as_writable_bytes(sums), 0);
  return is_done;
}

void DeviceWorker::start_kernel(Film& film) {
  if (is_kernel_started_) return;
  const compute::TextureShape shape{.size = {film.size(), 1}};
  if (frame_->shape() != shape) frame_ = device_->create_texture(shape);
  pipeline_.restart(*scene_, film.range);
  if (film.kernel->samples > 0)
    pipeline_.custom()->load_state(int(film.kernel->samples), std::exchange(film.kernel->memory, {}),
                                   *frame_);
  is_kernel_started_ = true;
}

bool DeviceWorker::fill_kernel(Film& film, int samples, Signals& signals) {
  start_kernel(film);
  // A kernel draws the whole image, whatever the region.
  const double pixels = double(scene_->render.size.x) * scene_->render.size.y;
  const double path_weight = double(film.range.region.pixels()) / pixels;
  auto& earlier = film.kernel->earlier_images;
  bool is_done = signals.halt == Halt::no;
  for (int reached = pipeline_.renderer().samples(); is_done && reached < samples;) {
    if (earlier && reached > 0 && (earlier->empty() || std::has_single_bit(unsigned(reached)))) {
      (*earlier)[reached] = read_kernel_image(film);
      if (earlier->size() > 2) earlier->erase(earlier->begin());
    }
    reached = earlier ? int(std::min(std::bit_ceil(unsigned(reached) + 1), unsigned(samples))) : samples;
    is_done = take_samples(reached, signals, path_weight);
  }
  film.kernel->samples = double(pipeline_.renderer().stats().paths) / pixels;
  return is_done;
}

FloatImage DeviceWorker::read_kernel_image(Film& film) {
  start_kernel(film);
  pipeline_.renderer().present(*frame_);
  FloatImage image(film.size());
  frame_->read({&image.pixels[0].x, 4 * image.pixels.size()});
  return image;
}

void DeviceWorker::read_kernel_state(Film& film) {
  start_kernel(film);
  film.kernel->memory = film.kernel->samples > 0 ? pipeline_.custom()->save_state(*frame_) : "";
}

bool DeviceWorker::take_samples(int samples, Signals& signals, double path_weight,
                                std::optional<double> seconds) {
  Renderer& renderer = pipeline_.renderer();
  const RenderClock clock(*device_);
  const uint64_t paths_before = pacer_.finished_paths();
  auto await = [&, told = uint64_t(0)](size_t unfinished) mutable {
    pacer_.wait(unfinished);
    const auto done = uint64_t(double(pacer_.finished_paths() - paths_before) * path_weight);
    signals.paths += done - std::exchange(told, done);
    if (signals.after_slice) signals.after_slice();
  };
  // At the speed so far, but a sample that has begun is finished.
  const auto samples_in_time = [&] {
    const auto count = [&](uint64_t paths) { return double(paths - paths_before) / last_tile_.pixels(); };
    const double share_spent = std::max(clock.seconds(), 1e-6) / seconds.value_or(0);
    return std::max({std::round(count(pacer_.finished_paths()) / share_spent),
                     std::ceil(count(pacer_.queued_paths())), 1.0});
  };
  for (int limit = samples; renderer.samples() < limit && signals.halt != Halt::now; await(1)) {
    if (signals.halt == Halt::at_whole_sample) limit = std::min(limit, renderer.samples() + 1);
    // Asked first, so that a device is never found idle by a speed that lacks its last slice.
    const bool is_idle = pacer_.poll() == 0;
    const int slice_limit = seconds ? int(std::min<double>(samples_in_time(), limit)) : limit;
    if (renderer.samples() >= slice_limit) {
      if (is_idle) break;
      await(0);
      continue;
    }
    pacer_.advance(renderer, {.sample_limit = slice_limit, .live = {float(scene_->time)}}, *frame_);
  }
  await(0);
  report_.seconds += clock.seconds();
  report_.render.compile_seconds += clock.compile_seconds();

  const uint64_t rays = renderer.stats().rays;
  report_.render.rays += rays - std::exchange(rays_counted_, rays);
  report_.render.paths += pacer_.finished_paths() - paths_before;
  if (pipeline_.custom()) report_.passes = pipeline_.custom()->pass_times();
  report_.busy_seconds = pacer_.busy_seconds();
  report_.bytes = std::max(report_.bytes, device_->allocated_bytes());
  return renderer.samples() >= samples;
}

int DeviceWorker::tile_rows(int width) const {
  // Such a kernel knows nothing of tiles.
  if (pipeline_.custom()) return scene_->render.size.y;
  const compute::DeviceInfo& info = device_->info();
  // The guides or the layers are the largest buffer that a tile needs.
  const size_t pixel_bytes = std::max(sizeof(RkGuide), film_layers(*scene_) * sizeof(vec4));
  const size_t affordable = std::min(info.memory_bytes / 8, info.max_buffer_bytes) / pixel_bytes;
  return int(std::max<size_t>(std::min(max_tile_pixels, affordable) / width, 1));
}

double DeviceWorker::speed() const {
  return is_measured() ? pacer_.paths_per_second() : double(pacer_.slice_paths()) / slice_seconds_;
}

void DeviceWorker::set_shares_work(bool shares) {
  slice_seconds_ = shares ? shared_slice_seconds : headless_slice_seconds;
  pacer_.set_slice_seconds(slice_seconds_);
}

}  // namespace raykiln
