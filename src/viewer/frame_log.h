#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "core/vectors.h"

namespace raykiln::viewer {

/// The latest values of a measurement.
class Series {
 public:
  void add(double value);
  const std::deque<float>& values() const { return values_; }
  /// The value that this share of them do not exceed. There must be one.
  double quantile(double share) const;
  /// Of the last few; 0 if there are none.
  double recent_mean() const;

 private:
  std::deque<float> values_;
};

/// How quick the window has been. A frame is timed up to the buffer swap, with all of GL's work done.
struct FrameLog {
  int frames = 0;
  Series image_seconds;  ///< Of frames with a new image.
  Series drag_seconds;   ///< Of those that show a new place of the camera while it is dragged.
  Series drag_rows;      ///< The heights of their images.
  Series drag_denoised;  ///< 1 or 0 for each.
  Series play_seconds;   ///< From one new pose's image to the next, while an animation plays.
  Series play_rows;
  Series input_seconds;        ///< From an input's coming, or earlier, to the end of the frame that took it.
  Series edit_frames;          ///< From a material's edit to its image. 1 is the frame that took the input.
  Series object_edit_seconds;  ///< From starting to load an edit of the objects to the end of its frame.

  /// For `--stats`.
  std::vector<std::pair<std::string, double>> figures() const;
};

}  // namespace raykiln::viewer
