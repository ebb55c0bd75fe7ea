#pragma once

#include "core/stopwatch.h"
#include "viewer/edit/workspace.h"

namespace raykiln::viewer {

/// Moves a workspace's scene through time. That is no edit, and cannot be undone.
class Timeline {
 public:
  explicit Timeline(Workspace& workspace) : workspace_(workspace) {}

  bool is_playing() const { return is_playing_; }
  /// For a scene that has just been opened.
  void open();
  void toggle();
  /// These stop the playing.
  void go_to(double time);
  void step(int steps);

  /// While it plays, follows the clock and starts again at the end. Unless `is_seen`, time stands still.
  void advance(bool is_seen);

 private:
  Workspace& workspace_;
  bool is_playing_ = false;
  Stopwatch since_advancing_;
};

}  // namespace raykiln::viewer
