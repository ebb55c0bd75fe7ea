#pragma once

#include <mutex>

#include "viewer/crash_notice.h"
#include "viewer/edit/workspace.h"

namespace raykiln::viewer {

/// Leaves the unsaved scene in a file if the viewer ends without asking: by a signal, an error, the loss of
/// its display, or the crash of a user's kernel. Only one may exist at a time.
class CrashRecovery {
 public:
  /// From now on requests to stop end the process here, even if the window's thread is stuck.
  CrashRecovery();
  CrashRecovery(const CrashRecovery&) = delete;
  CrashRecovery& operator=(const CrashRecovery&) = delete;
  ~CrashRecovery();

  /// Call it after edits, and before the device sees them.
  void prepare(Workspace& workspace, bool is_camera_moving);

 private:
  void write();
  std::string message() const;

  Path file_, kernel_;
  std::mutex mutex_;
  std::optional<SceneDescription> unsaved_;
  Trust trust_;
  std::optional<CrashNotice> notice_;
  std::shared_ptr<void> interception_;
};

}  // namespace raykiln::viewer
