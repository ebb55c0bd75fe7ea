#pragma once

#include <atomic>
#include <mutex>

#include "core/task.h"
#include "io/file_cache.h"
#include "session/output/render_plan.h"
#include "session/session.h"

namespace raykiln::viewer {

enum class RenderKind { still, all_cameras, turntable, spin, animation };

/// What the render window offers.
struct FinalRenderOptions {
  bool has_aovs = false;  ///< All that the kernel can give. Only an EXR file keeps them.
  bool keeps_checkpoint = false;
  RenderKind kind = RenderKind::still;
  int turn_frames = 120, fps = 24;

  /// The same for `raykiln render`. With no file, it is one picture that is only shown.
  RenderRequest request_for(const Path& file, const Scene& scene, bool denoises) const;

  bool operator==(const FinalRenderOptions&) const = default;
};

/// The latest image of a render.
struct RenderedImage {
  RenderResult result;  ///< Until it `is_final`, it has only colours.
  FilmSettings film;
  ByteImage shown;
  bool is_final = false;
};

/// Has the session render a plan in the background, exactly as for `raykiln render`.
class FinalRender {
 public:
  /// Throws at once if the files cannot be written.
  FinalRender(const RenderRequest& request, SceneDescription description, std::unique_ptr<FileCache> files,
              const Trust& trust, Wake wake);
  ~FinalRender() { cancel(); }

  /// It uses the session, on `device`, until it is done.
  void start(Session& session, std::string device);
  /// The checkpoint is saved, and the picture under way is not.
  void cancel() { is_cancelled_ = true; }
  bool is_done() const { return task_.is_done(); }
  /// Waits, and returns whether all was rendered. A failure is thrown.
  bool finish() { return task_.take(); }

  /// Null unless there is a new one since the last call.
  std::shared_ptr<const RenderedImage> take_image();
  /// Empty if it writes none.
  const Path& file() const { return file_; }
  /// Of all its pictures, from 0 to 1.
  double progress() const { return progress_; }
  size_t pictures() const { return pictures_; }
  /// Below 0 while it is not known.
  double seconds_left() const { return seconds_left_; }
  double seconds() const { return task_.seconds(); }

 private:
  class Output;

  bool render(Session& session);
  void show(RenderResult result, bool is_final);

  Path file_;
  std::unique_ptr<FileCache> files_;
  RenderPlan plan_;
  Wake wake_;
  FilmSettings film_;
  std::mutex mutex_;
  std::shared_ptr<const RenderedImage> image_;
  std::atomic<bool> is_cancelled_ = false;
  std::atomic<size_t> pictures_ = 1;
  std::atomic<double> progress_ = 0, seconds_left_ = -1;
  Task<bool> task_;
};

}  // namespace raykiln::viewer
