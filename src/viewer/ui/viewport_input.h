#pragma once

#include "display/input_queue.h"
#include "viewer/ui/cage_handles.h"
#include "viewer/ui/gizmo.h"

namespace raykiln::viewer::ui {

/// What the mouse does in the image: it moves the camera, selects, and drags the gizmo.
class ViewportInput {
 public:
  void update(App& app, const display::InputQueue& input, Viewport& viewport);
  /// Asks the device what lies at the place of the app's request, and acts on its answer. Returns whether it
  /// did.
  static bool take_pick(App& app);

  bool is_dragging_camera() const { return drag_ == Drag::orbit || drag_ == Drag::pan || drag_ == Drag::fly; }
  bool is_flying() const { return drag_ == Drag::fly; }
  /// Turns of the wheel that follow each other closely are one move.
  bool is_zooming() const { return since_wheel_.seconds() < 0.2; }

 private:
  enum class Drag { none, click, orbit, pan, fly, action };

  void follow_drag(App& app, const display::InputQueue& input, const Viewport& viewport);
  void orbit_camera(App& app, dvec2 turn);
  void fly_camera(App& app, const display::InputQueue& input);

  CageHandles cage_;
  Gizmo gizmo_;
  Drag drag_ = Drag::none;
  int button_ = 0;
  dvec3 orbit_target_{0};
  double orbit_reach_ = 0;     ///< From that target, before any wall was in the way.
  double flying_speed_ = 0.6;  ///< In radii of the scene a second.
  Stopwatch since_wheel_;
};

}  // namespace raykiln::viewer::ui
