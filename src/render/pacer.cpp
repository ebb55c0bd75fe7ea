#include "render/pacer.h"

#include <algorithm>
#include <cmath>

namespace raykiln {
namespace {

/// A slice may have fallen on an empty sky, or on a driver's first compile, so no one of them is trusted far.
constexpr double max_rate_change = 4;
/// Cheap kernels would otherwise queue thousands of launches at once.
constexpr double max_slice_paths = 1 << 30;
constexpr double rate_memory_seconds = 1;

}  // namespace

SliceSizer::SliceSizer(const compute::DeviceInfo& device)
    // Below the fewest, a slice's fixed costs outweigh its paths.
    : min_paths_(device.compute_units * (device.is_gpu ? 512.0 : 256.0)),
      rate_(device.compute_units * (device.is_gpu ? 5e5 : 5e4)) {}

uint64_t SliceSizer::paths_for(double seconds) const {
  return uint64_t(std::clamp(rate_ * seconds, min_paths_, max_slice_paths));
}

void SliceSizer::observe(uint64_t planned, uint64_t traced, double seconds) {
  // The short last slice of an image is mostly fixed costs, and says little about a full one.
  if (traced < planned / 2 && seconds < double(planned) / rate_) return;
  rate_ = std::clamp(double(traced) / seconds, rate_ / max_rate_change, rate_ * max_rate_change);
}

Pacer::Pacer(compute::Device& device, double slice_seconds)
    : device_(device), slice_seconds_(slice_seconds), sizer_(device.info()) {}

uint64_t Pacer::advance(Renderer& renderer, Slice slice, compute::Texture& frame) {
  poll();
  slice.paths = slice_paths();
  auto start = device_.record();
  const uint64_t preparation = renderer.prepare(slice);
  const uint64_t paths = preparation > 0 ? 0 : renderer.advance(slice, frame);
  if (preparation + paths > 0)
    queue_.push_back({std::move(start), device_.record(), slice.paths, paths, preparation});
  queued_paths_ += paths;
  return paths;
}

size_t Pacer::poll() {
  while (!queue_.empty() && queue_.front().end->done()) measure_oldest();
  return queue_.size();
}

void Pacer::wait(size_t unfinished) {
  while (queue_.size() > unfinished) measure_oldest();
}

void Pacer::measure_oldest() {
  const QueuedSlice slice = std::move(queue_.front());
  queue_.pop_front();
  const double seconds = std::max(slice.end->seconds_since(*slice.start), 1e-6);
  last_slice_seconds_ = seconds;
  busy_seconds_ += seconds;
  finished_paths_ += slice.paths;
  // A stall counts in full once, and is then forgotten as fast as any other slice.
  const double kept = std::exp(-seconds / rate_memory_seconds) *
                      std::min(1.0, rate_memory_seconds / std::max(recent_seconds_, 1e-6));
  recent_paths_ = recent_paths_ * kept + double(slice.paths);
  recent_seconds_ = recent_seconds_ * kept + seconds;
  sizer_.observe(slice.planned, slice.paths + slice.preparation, seconds);
}

}  // namespace raykiln
