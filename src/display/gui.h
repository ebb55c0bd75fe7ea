#pragma once

#include "display/window.h"

namespace raykiln::display {

/// Dear ImGui in a window, with the program's font and colours. It must go before the window does.
class Gui {
 public:
  explicit Gui(const Window& window);
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui();

  /// ImGui's calls go between these two.
  void begin_frame();
  /// Draws over what the framebuffer holds.
  void end_frame();
};

}  // namespace raykiln::display
