#pragma once

#include <memory>

#include "core/temporary_files.h"
#include "platform/child_process.h"
#include "scene/image.h"

namespace raykiln {

/// Whether the extension is .mp4, .webm or .gif.
bool is_video_file(const Path& file);
bool video_keeps_alpha(const Path& file);
/// Throws the Error that encoding would, so that long work need not start.
void check_video_writable(const Path& file);

/// Pipes frames to `ffmpeg`. It needs `start_child`, and leaves no file unless it is finished.
class VideoEncoder {
 public:
  VideoEncoder(const Path& file, ivec2 size, double fps, bool has_alpha);

  void add(const ByteImage& frame);
  /// Gives the video its name, atomically.
  void finish(const Path& name);

 private:
  /// Ends its input, and throws with its last words if it has failed.
  void await_ffmpeg();

  Path file_;
  AtomicFile draft_;
  std::unique_ptr<platform::ChildProcess> ffmpeg_;
};

}  // namespace raykiln
