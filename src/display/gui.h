#pragma once

#include "display/input_queue.h"

namespace raykiln::display {

/// Dear ImGui in a window, with the program's font and colours. Its coordinates are pixels. It must go before
/// the window does.
class Gui {
 public:
  explicit Gui(const Window& window);
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui();

  /// ImGui's calls go between these two. `zoom` scales the interface, on top of the screen's own scale.
  void begin_frame(float zoom = 1);
  /// Draws over what the framebuffer holds.
  void end_frame();
  /// Ends a frame without drawing it.
  void drop_frame();
  /// Draws a throwaway frame, so that the first real one is as quick as any.
  void warm_up(float zoom);

  InputQueue& input() { return input_; }

 private:
  const Window& window_;
  InputQueue input_;
  float scale_ = 0;
};

}  // namespace raykiln::display
