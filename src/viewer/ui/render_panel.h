#pragma once

#include "viewer/app.h"

namespace raykiln::viewer::ui {

/// Draws the render window over the whole interface: the image, how far it is, and the options.
class RenderPanel {
 public:
  /// `keys` are those that were pressed for it, as a Command spells them.
  void draw(App& app, const Words& keys);

 private:
  void follow_image(const App& app);
  void draw_image(vec2 corner, vec2 size);
  void draw_status(App& app);
  void choose_layer();

  std::shared_ptr<const RenderedImage> image_;
  std::optional<ImageTexture> texture_;
  std::string layer_, shown_layer_;  ///< Empty for the picture itself.
  float zoom_ = 0;                   ///< Screen pixels for each of the image's. 0 fits it.
  vec2 middle_{0.5f};
  std::optional<ivec2> hovered_pixel_;
};

}  // namespace raykiln::viewer::ui
