#pragma once

#include <atomic>

#include "jobs/noise_map.h"
#include "render/pacer.h"

namespace raykiln {

class PathTracer;
class Guides;

/// Long enough to hide each slice's thinning tail, and short enough to answer a signal at once.
inline constexpr double headless_slice_seconds = 0.1;

/// Brings pixels up to one count of samples.
struct Round {
  int samples = 0;
  const NoiseMap* only = nullptr;  ///< Null: all pixels.
};

enum class Halt { no, at_whole_sample, now };

/// What working devices and the thread that watches them tell each other.
struct Signals {
  std::atomic<Halt> halt = Halt::no;
  std::atomic<uint64_t> paths = 0;  ///< Traced so far.
};

/// What one device has done.
struct DeviceReport {
  compute::DeviceInfo device;
  RenderStats render;
  size_t bytes = 0;         ///< The most that it held.
  double seconds = 0;       ///< With work queued and no compiler running, by the host's clock.
  double busy_seconds = 0;  ///< By its own clock.
  bool has_failed = false;
};

/// One device with a path tracer, which adds samples to a film a tile at a time.
class Worker {
 public:
  /// Builds, compiles and traces one path, so that only learning the lights may still need a compiler.
  Worker(std::unique_ptr<compute::Device> device, std::shared_ptr<const Scene> scene, GeometryCache& cache);
  ~Worker();

  void show(const std::shared_ptr<const Scene>& scene);
  /// Returns false if it was halted first. Even if it throws, each pixel of the film is whole.
  bool fill_tile(Film& film, Rows tile, const Round& round, Signals& signals);

  /// The height of the tiles that suit its memory.
  int tile_rows(int width) const;
  bool is_measured() const { return pacer_.paths_per_second() > 0; }
  /// In paths a second; a guess until it is measured.
  double speed() const;
  void set_shares_work(bool shares);
  /// The time that it has waited for compilers since it started. Any thread may ask.
  double late_compile_seconds() const { return device_->compile_seconds() - first_compile_seconds_; }

  compute::Device& device() { return *device_; }
  /// Each is compiled when it is first asked for.
  compute::Kernel& layer_kernel();
  Guides& guides();
  DeviceReport& report() { return report_; }

 private:
  /// Adds samples to the pixels that the tracer holds, and reads them back.
  bool trace(int samples, std::span<RkFilmPixel> sums, Signals& signals);
  bool fill_listed(Film& film, Rows tile, const Round& round, int from, int to, Signals& signals);

  std::unique_ptr<compute::Device> device_;
  std::shared_ptr<const Scene> scene_;
  std::unique_ptr<PathTracer> tracer_;
  std::unique_ptr<compute::Texture> unused_frame_;
  std::unique_ptr<compute::Kernel> layer_kernel_;
  std::unique_ptr<Guides> guides_;
  double first_compile_seconds_ = 0;
  double slice_seconds_;
  Pacer pacer_;
  Region last_tile_{ivec2(0), ivec2(1)};
  uint64_t rays_counted_ = 0;
  DeviceReport report_;
};

}  // namespace raykiln
