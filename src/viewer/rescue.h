#pragma once

#include "render/custom/crash_notice.h"
#include "viewer/edit/document.h"

namespace raykiln::viewer {

/// Leaves the unsaved scene in a file, if a user's kernel crashes the process.
class Rescue {
 public:
  /// Call it before the device sees a change. `kernel` is empty while a built-in one runs.
  void prepare(const Document& document, const Path& kernel);

 private:
  Path kernel_;
  std::optional<SceneDescription> unsaved_;
  std::optional<CrashNotice> notice_;
};

}  // namespace raykiln::viewer
