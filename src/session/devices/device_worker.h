#pragma once

#include <atomic>

#include "render/pacer.h"
#include "session/devices/staging.h"
#include "session/film/noise_map.h"
#include "session/pipeline.h"

namespace raykiln {

/// Long enough to hide each slice's thinning tail, and short enough to answer a signal at once.
inline constexpr double headless_slice_seconds = 0.1;

/// Brings pixels up to one count of samples.
struct Round {
  int samples = 0;
  const NoiseMap* only = nullptr;  ///< Null: all pixels.
  /// It ends early, at the whole sample nearest this time. Only for one tile whose pixels are even.
  std::optional<double> seconds;
};

enum class Halt { no, at_whole_sample, now };

/// What working devices and the thread that watches them tell each other.
struct Signals {
  std::atomic<Halt> halt = Halt::no;
  std::atomic<uint64_t> paths = 0;    ///< Traced so far.
  std::function<void()> after_slice;  ///< If there is one, the working thread calls it.
};

/// What one device has done.
struct DeviceReport {
  compute::DeviceInfo device;
  RenderStats render;
  size_t bytes = 0;         ///< The most that it held.
  double seconds = 0;       ///< With work queued and no compiler running, by the host's clock.
  double busy_seconds = 0;  ///< By its own clock.
  bool has_failed = false;
  std::vector<PassTime> passes;  ///< Of a kernel other than the path tracer.
};

/// One device with a pipeline, which adds samples to a film a tile at a time.
class DeviceWorker {
 public:
  /// Builds and compiles. Only training the light sampler, and a user's kernel under PoCL, compile later.
  DeviceWorker(std::unique_ptr<compute::Device> device, std::shared_ptr<const Scene> scene,
               GeometryCache& cache);

  void set_scene(const std::shared_ptr<const Scene>& scene);
  /// Returns false if it was halted first. Even if it throws, each pixel of the film is whole.
  bool fill_tile(Film& film, Rows tile, const Round& round, Signals& signals);
  /// As `fill_tile`, but the sums stay in the path tracer's own film.
  bool fill_own_film(const SampleRange& range, int samples, Signals& signals);

  // For the film of a kernel other than the path tracer.
  FloatImage read_kernel_image(Film& film);
  /// Only between samples.
  void read_kernel_state(Film& film);

  /// The height of the tiles that suit its memory.
  int tile_rows(int width) const;
  bool is_measured() const { return pacer_.paths_per_second() > 0; }
  /// In paths a second; a guess until it is measured.
  double speed() const;
  void set_shares_work(bool shares);
  /// The time that it has waited for compilers since it started. Any thread may ask.
  double late_compile_seconds() const { return device_->compile_seconds() - first_compile_seconds_; }

  compute::Device& device() { return *device_; }
  RenderPipeline& pipeline() { return pipeline_; }
  Staging& staging() { return staging_; }
  DeviceReport& report() { return report_; }

 private:
  /// Takes the renderer to so many samples, and returns false if it was halted first. Each of its paths
  /// counts as `path_weight` in the signals. `seconds` is as in Round.
  bool take_samples(int samples, Signals& signals, double path_weight = 1,
                    std::optional<double> seconds = {});
  /// Adds samples to the pixels that the path tracer holds, and reads them back.
  bool trace(int samples, std::span<RkFilmPixel> sums, std::span<vec4> layers, Signals& signals,
             std::optional<double> seconds = {});
  /// Gives a kernel the film's state, unless it has it already.
  void start_kernel(Film& film);
  bool fill_kernel(Film& film, int samples, Signals& signals);
  bool fill_listed(Film& film, Rows tile, const Round& round, int from, int to, Signals& signals);

  std::unique_ptr<compute::Device> device_;
  std::shared_ptr<const Scene> scene_;
  RenderPipeline pipeline_;
  Staging staging_{*device_};
  std::unique_ptr<compute::Texture> frame_;  ///< Only a kernel other than the path tracer writes it.
  bool is_kernel_started_ = false;
  double first_compile_seconds_ = 0;
  double slice_seconds_;
  Pacer pacer_;
  Region last_tile_{ivec2(0), ivec2(1)};
  uint64_t rays_counted_ = 0;
  DeviceReport report_;
};

}  // namespace raykiln
