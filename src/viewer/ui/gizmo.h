#pragma once

#include "viewer/app.h"
#include "viewer/ui/viewport.h"

namespace raykiln::viewer::ui {

/// Handles for moving, turning and scaling the selection.
class Gizmo {
 public:
  /// Draws them, and follows a drag. Returns whether they have the mouse.
  bool update(App& app, const Viewport& viewport, bool can_grab);

 private:
  struct Drag {
    Placement start;
    Tool tool;
    int handle;  ///< An axis, or the middle.
    vec2 grip;
  };

  std::optional<Drag> drag_;
};

}  // namespace raykiln::viewer::ui
