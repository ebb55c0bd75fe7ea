#pragma once

#include "viewer/edit/document.h"

namespace raykiln::viewer {

/// A user's kernel can take the process down: on a CPU it runs inside it, and a GPU's driver may not survive
/// its fault. This then says so, and leaves the unsaved scene in a file. Only one may exist.
class Rescue {
 public:
  Rescue() = default;
  Rescue(const Rescue&) = delete;
  Rescue& operator=(const Rescue&) = delete;
  ~Rescue();

  /// Call it before the device sees a change. `kernel` is empty while a built-in one runs.
  void prepare(const Document& document, const Path& kernel);

 private:
  Path kernel_;
  std::optional<SceneDescription> unsaved_;
};

}  // namespace raykiln::viewer
