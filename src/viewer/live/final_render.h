#pragma once

#include <atomic>

#include "render/renderer.h"
#include "viewer/task.h"

namespace raykiln::viewer {

/// Renders a scene to a file in the background, as `raykiln render` would.
class FinalRender {
 public:
  /// Throws at once if the file cannot be written.
  FinalRender(const compute::DeviceInfo& device, const Scene& scene, GeometryCache& cache, Path file,
              const Wake& wake);
  ~FinalRender() { cancel(); }

  void cancel() { is_cancelled_ = true; }
  bool is_done() const { return task_.is_done(); }
  /// Waits, and returns whether it wrote the file. A failure is thrown.
  bool finish() { return task_.take(); }

  const Path& file() const { return file_; }
  /// From 0 to 1.
  double progress() const { return progress_; }
  /// Below 0 while it is not known.
  double seconds_left() const { return seconds_left_; }
  double seconds() const { return task_.seconds(); }

 private:
  bool render(compute::Device& device, const Scene& scene, GeometryCache& cache);

  Path file_;
  std::atomic<bool> is_cancelled_ = false;
  std::atomic<double> progress_ = 0, seconds_left_ = -1;
  Task<bool> task_;
};

}  // namespace raykiln::viewer
