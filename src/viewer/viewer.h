#pragma once

#include <functional>

#include "document/assembler.h"
#include "io/scene_file.h"
#include "render/custom/pass_clock.h"
#include "render/renderer.h"

namespace raykiln::viewer {

struct ViewerSettings {
  std::vector<Path> inputs;  ///< None: it offers the bundled scenes.
  std::vector<Override> overrides;
  std::string device = "auto";
  std::optional<double> quit_after;
  bool trusts_all = false;
};

/// How things stood when the window closed. The render's figures are of the last image.
struct ViewerReport {
  Assembly assembly;
  FileSet inputs;
  compute::DeviceInfo device;
  size_t device_bytes = 0;
  ivec2 size{0};
  int samples = 0;
  RenderStats render;
  std::vector<PassTime> passes;
  size_t non_finite_pixels = 0;
  double load_seconds = 0, render_seconds = 0;
  int frames = 0;
  bool is_shared = false;
  std::vector<std::pair<std::string, double>> figures;
  /// It never had an image of the scene, for a reason that has been logged.
  bool has_failed = false;
};

/// Runs the window until it is closed, and returns what `finish` does. A compiler cannot be stopped, so if
/// one is still at work the process ends here, with that status.
int run_viewer(const ViewerSettings& settings, const std::function<int(const ViewerReport&)>& finish);

}  // namespace raykiln::viewer
