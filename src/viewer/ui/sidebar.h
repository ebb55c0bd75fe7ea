#pragma once

#include "viewer/ui/outliner.h"

namespace raykiln::viewer::ui {

/// The outliner, and under it the tabs of settings.
class Sidebar {
 public:
  void draw(App& app, vec2 corner, vec2 size);

 private:
  void follow_session(const App& app);

  Outliner outliner_;
  size_t tab_ = 1;
  uint64_t seen_selection_ = 0;
  Path seen_kernel_;
};

}  // namespace raykiln::viewer::ui
