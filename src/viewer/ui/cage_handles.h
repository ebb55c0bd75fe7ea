#pragma once

#include "viewer/app.h"
#include "viewer/ui/viewport.h"

namespace raykiln::viewer::ui {

/// The cages of the selection's subdivided objects, with points to drag.
class CageHandles {
 public:
  /// Draws them, and follows a drag. Returns whether they have the mouse.
  bool update(App& app, const Viewport& viewport, bool can_grab);

 private:
  struct Drag {
    SectionId section;
    Object start;
    uint32_t point;
    double depth;
    vec2 grip;
  };

  void follow_drag(App& app, const Viewport& viewport) const;

  std::optional<Drag> drag_;
};

}  // namespace raykiln::viewer::ui
