#pragma once

#include <sys/types.h>
#include <cstdio>
#include <memory>

#include "core/temporary_files.h"
#include "scene/image.h"

namespace raykiln {

/// Whether the extension is .mp4, .webm or .gif.
bool is_video_file(const Path& file);
bool video_keeps_alpha(const Path& file);
/// Throws the Error that encoding would, so that long work need not start.
void check_video_writable(const Path& file);

/// Pipes frames to `ffmpeg`. It needs `start_child`.
class VideoEncoder {
 public:
  VideoEncoder(const Path& file, ivec2 size, double fps, bool has_alpha);
  VideoEncoder(const VideoEncoder&) = delete;
  VideoEncoder& operator=(const VideoEncoder&) = delete;
  /// Leaves no file, unless it was finished.
  ~VideoEncoder();

  void add(const ByteImage& frame);
  /// Gives the video its name, atomically.
  void finish(const Path& name);

 private:
  /// Ends its input, and throws with its last words if it has failed.
  void await_ffmpeg();

  Path file_;
  AtomicFile draft_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> messages_{std::tmpfile(), std::fclose};
  int input_ = -1;
  pid_t child_ = 0;
};

}  // namespace raykiln
