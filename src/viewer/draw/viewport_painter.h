#pragma once

#include "viewer/app.h"
#include "viewer/draw/display_transform.h"
#include "viewer/draw/raster_preview.h"

namespace raykiln::viewer {

/// Draws what lies under the panels: the device's image or the raster preview, and the BVH's boxes.
class ViewportPainter {
 public:
  explicit ViewportPainter(const std::string& gl_renderer);

  /// Has the driver compile the shaders of an ordinary image, with and without an outline.
  void warm_up();
  /// Takes the live image if it is new, or if the film has changed. `unit` is the interface's scale.
  void update_image(App& app, bool is_new, const Region& area, float unit);
  /// `area` is in pixels from the top left of a framebuffer of `size`. Returns whether all was drawn.
  bool paint(const App& app, const Region& area, ivec2 size);

 private:
  /// While the device has no image yet, a raster one stands in, unless it would hold up the window.
  bool can_stand_in(const Scene& scene) const;

  bool is_software_;
  DisplayTransform display_transform_, reference_transform_;
  uint64_t reference_images_ = 0;
  std::optional<RasterPreview> raster_;  ///< Only while it is shown, since it holds all meshes.
};

}  // namespace raykiln::viewer
