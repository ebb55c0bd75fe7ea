#pragma once

#include "viewer/final_render.h"
#include "viewer/notices.h"

namespace raykiln::viewer {

/// The state of the render window: the render under way, and the last image, which stays until the next.
class RenderWindow {
 public:
  RenderWindow(Session& session, Notices& notices) : session_(session), notices_(notices) {}

  /// Opens the window. The render starts once the one under way has been cancelled.
  void start(std::unique_ptr<FinalRender> render, std::string device);
  void stop();
  /// Takes up new images and the end of the render. Returns whether there is something new to draw.
  bool update();

  /// Null unless one is under way.
  const FinalRender* render() const { return render_.get(); }
  /// Null before the first.
  const std::shared_ptr<const RenderedImage>& image() const { return image_; }
  /// How the last render ended.
  const std::string& outcome() const { return outcome_; }

  bool is_open = false;

 private:
  void finish();

  Session& session_;
  Notices& notices_;
  std::unique_ptr<FinalRender> render_, next_;
  std::string device_, outcome_;
  std::shared_ptr<const RenderedImage> image_;
};

/// The layers of a result that can be looked at, such as "normal".
Words viewable_layers(const RenderResult& result);
/// In the screen's colours.
ByteImage view_layer(const RenderedImage& image, const std::string& layer);

}  // namespace raykiln::viewer
