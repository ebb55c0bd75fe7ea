#pragma once

#include <deque>

#include "render/renderer.h"

namespace raykiln {

/// Learns how many paths a device traces in a given time.
class SliceSizer {
 public:
  explicit SliceSizer(const compute::DeviceInfo& device);

  uint64_t paths_for(double seconds) const;
  /// A slice of `planned` paths held `traced`, and took `seconds`.
  void observe(uint64_t planned, uint64_t traced, double seconds);

 private:
  double min_paths_;
  double rate_;  ///< Paths a second: the measured rate, let rise and fall only by steps.
};

/// Queues a renderer's work in slices that take a chosen time, as measured on the device. Long slices keep
/// a GPU full; short ones keep a window responsive, and a display driver from resetting the card.
class Pacer {
 public:
  Pacer(compute::Device& device, double slice_seconds);

  /// Queues one slice, whose `paths` it chooses, and returns how many paths of the image that came to.
  uint64_t advance(Renderer& renderer, Slice slice, compute::Texture& frame);
  /// Measures the slices that are done, and returns the number that are not. Never waits.
  size_t poll();
  /// Waits until at most `unfinished` slices are left. With 1, the device never runs dry.
  void wait(size_t unfinished = 0);

  void set_slice_seconds(double seconds) { slice_seconds_ = seconds; }
  /// The size of the next slice.
  uint64_t slice_paths() const { return sizer_.paths_for(slice_seconds_); }
  /// Over the last second or so; 0 until a slice is done.
  double paths_per_second() const { return recent_seconds_ > 0 ? recent_paths_ / recent_seconds_ : 0; }
  double last_slice_seconds() const { return last_slice_seconds_; }
  /// The time of all finished slices.
  double busy_seconds() const { return busy_seconds_; }
  uint64_t queued_paths() const { return queued_paths_; }
  uint64_t finished_paths() const { return finished_paths_; }

 private:
  struct QueuedSlice {
    std::unique_ptr<compute::Event> start, end;
    uint64_t planned = 0, paths = 0, preparation = 0;
  };

  void measure_oldest();

  compute::Device& device_;
  double slice_seconds_;
  SliceSizer sizer_;
  std::deque<QueuedSlice> queue_;
  double recent_paths_ = 0, recent_seconds_ = 0, last_slice_seconds_ = 0, busy_seconds_ = 0;
  uint64_t queued_paths_ = 0, finished_paths_ = 0;
};

}  // namespace raykiln
