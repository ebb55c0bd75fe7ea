#pragma once

#include <atomic>

#include "core/task.h"
#include "io/file_cache.h"
#include "session/output/render_plan.h"
#include "session/session.h"

namespace raykiln::viewer {

/// What F12 does beyond writing the image.
struct FinalRenderOptions {
  bool denoises = false;
  bool has_aovs = false;  ///< All of them, which needs an EXR file.
  bool keeps_checkpoint = false;

  /// The same for `raykiln render`. A kernel without a scene gets neither AOVs nor denoising.
  RenderRequest request_for(const Path& file, const KernelSettings& kernel) const;
  bool operator==(const FinalRenderOptions&) const = default;
};

/// Has the session render a plan in the background, exactly as for `raykiln render`.
class FinalRender {
 public:
  /// Throws at once if the files cannot be written. It uses the session, on `device`, until it is done.
  FinalRender(Session& session, std::string device, const RenderRequest& request,
              SceneDescription description, std::unique_ptr<FileCache> files, const Trust& trust,
              const Wake& wake);
  ~FinalRender() { cancel(); }

  /// The checkpoint is saved, and the image is not.
  void cancel() { is_cancelled_ = true; }
  bool is_done() const { return task_.is_done(); }
  /// Waits, and returns whether it wrote the file. A failure is thrown.
  bool finish() { return task_.take(); }

  const Path& file() const { return file_; }
  /// From 0 to 1.
  double progress() const { return progress_; }
  /// Below 0 while it is not known.
  double seconds_left() const { return seconds_left_; }
  double seconds() const { return task_.seconds(); }

 private:
  bool render(Session& session);

  Path file_;
  std::unique_ptr<FileCache> files_;
  RenderPlan plan_;
  std::atomic<bool> is_cancelled_ = false;
  std::atomic<double> progress_ = 0, seconds_left_ = -1;
  Task<bool> task_;
};

}  // namespace raykiln::viewer
