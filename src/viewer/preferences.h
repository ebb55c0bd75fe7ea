#pragma once

#include <vector>

#include "core/files.h"
#include "core/vectors.h"
#include "viewer/final_render.h"

namespace raykiln::viewer {

/// What the viewer remembers from one run to the next. Lengths are before the interface's scaling.
struct Preferences {
  ivec2 window_size{1280, 720};
  float interface_scale = 1;
  float sidebar_width = 330;
  float outliner_share = 0.3f;
  bool shows_sidebar = true;
  bool shows_frame = true;
  bool denoises = true;
  FinalRenderOptions final_render;
  std::vector<Path> recent_files;  ///< The latest first.

  void add_recent(const Path& file);
  bool operator==(const Preferences&) const = default;
};

/// What the file lacks, or gives wrongly, keeps its default.
Preferences read_preferences(const Path& file);
void write_preferences(const Preferences& preferences, const Path& file);

}  // namespace raykiln::viewer
