#pragma once

#include "session/output_driver.h"

namespace raykiln {

/// What one frame is written to.
struct FrameFiles {
  std::vector<Path> outputs;
  std::optional<Path> checkpoint;
  std::map<std::string, SaveTarget> saves;
};

/// Further files that the caller will write, by their options.
using Reports = std::map<std::string_view, Path>;

/// Throws now what writing the frames would throw after the work. No file may be one of the inputs, or serve
/// two purposes.
void check_outputs(const std::vector<FrameFiles>& frames, const FileSet& inputs, ivec2 size,
                   const Reports& reports = {});
void warn_of_lost_alpha(const std::vector<Path>& outputs, const FilmSettings& film);

/// Whether the file is a whole image of this size, and is not marked as incomplete. It must be a part of a
/// render if `is_part`, and otherwise not.
bool is_complete_image(const Path& file, ivec2 size, bool is_part);

/// Writes each of a job's files, even if another fails. An incomplete image goes to NAME.partial.EXT where it
/// would replace a complete one, and that name is never an input's.
class FileOutput final : public OutputDriver {
 public:
  /// `files` has those of each job.
  explicit FileOutput(std::vector<std::vector<Path>> files, FileSet inputs = {})
      : files_(std::move(files)), inputs_(std::move(inputs)) {}

  void write(size_t job, RenderResult result) override;

 private:
  std::vector<std::vector<Path>> files_;
  FileSet inputs_;
};

}  // namespace raykiln
