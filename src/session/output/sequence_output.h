#pragma once

#include <map>
#include <mutex>

#include "session/output/file_output.h"
#include "session/output/video_encoder.h"

namespace raykiln {

/// Writes each job's pictures, and adds it to its videos, in the jobs' order.
class SequenceOutput final : public OutputDriver {
 public:
  /// `files` has those of each job. The jobs of one video name it alike.
  SequenceOutput(std::vector<std::vector<Path>> files, const FileSet& inputs, double fps);
  /// A video that lacks frames is kept as NAME.partial.EXT.
  ~SequenceOutput() override;

  void write(size_t job, RenderResult result) override;

 private:
  struct Video {
    std::vector<size_t> jobs;
    size_t added = 0;
    std::map<size_t, ByteImage> waiting;
    std::optional<VideoEncoder> encoder;
  };

  void add_frame(const Path& file, size_t job, const RenderResult& result);

  std::vector<std::vector<Path>> files_;
  FileOutput pictures_;
  FileSet inputs_;
  double fps_;
  std::mutex mutex_;
  std::map<Path, Video> videos_;
};

}  // namespace raykiln
