#pragma once

#include "viewer/ui/file_dialog.h"
#include "viewer/ui/render_panel.h"
#include "viewer/ui/sidebar.h"
#include "viewer/ui/viewport_input.h"

namespace raykiln::viewer {

/// Lays out the panels around the image, and passes the input to them.
class Interface {
 public:
  void draw(App& app, const display::InputQueue& input);
  static bool take_pick(App& app) { return ui::ViewportInput::take_pick(app); }

  const Viewport& viewport() const { return viewport_; }
  /// Whether a drag or the like is under way, whose changes are one step to undo.
  bool is_editing() const;
  bool is_dragging_camera() const { return viewport_input_.is_dragging_camera(); }
  bool is_flying() const { return viewport_input_.is_flying(); }

 private:
  void lay_out(App& app);
  void place_viewport(const App& app, vec2 corner, vec2 size);
  void draw_over_image(App& app, const display::InputQueue& input);

  Viewport viewport_;
  ui::Sidebar sidebar_;
  ui::ViewportInput viewport_input_;
  ui::RenderPanel render_panel_;
  ui::FileDialog file_dialog_;
};

std::string window_title(App& app);

}  // namespace raykiln::viewer
