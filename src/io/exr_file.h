#pragma once

#include <map>
#include <memory>
#include <vector>

#include "core/files.h"
#include "core/vectors.h"

// OpenEXR files with any float channels.
namespace raykiln {

/// Names and one-line ASCII values, kept as each format keeps text: attributes, chunks or comments. In EXR,
/// `worldToCamera` and `worldToNDC` are the standard's matrices, and their text is 16 numbers.
using ImageMetadata = std::map<std::string, std::string>;

/// Channels by name, each row by row.
using ImagePlanes = std::map<std::string, std::vector<float>>;

/// Where one channel's values lie in memory, row by row.
struct ImageChannel {
  std::string name;
  float* first = nullptr;
  size_t stride = sizeof(float);  ///< In bytes.
};

/// Writes atomically, and holds no copy of the file in memory.
void write_exr(const Path& path, ivec2 size, const std::vector<ImageChannel>& channels,
               const ImageMetadata& metadata);

/// Each Error names the file.
class ExrReader {
 public:
  explicit ExrReader(const Path& path);
  ~ExrReader();

  ivec2 size() const;
  ImageMetadata metadata() const;
  std::vector<std::string> channel_names() const;
  /// The file must have them all.
  void read(const std::vector<ImageChannel>& channels);

 private:
  struct File;

  Path path_;
  std::unique_ptr<File> file_;
};

}  // namespace raykiln
