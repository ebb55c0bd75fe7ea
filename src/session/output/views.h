#pragma once

#include "document/description.h"
#include "io/poses_file.h"
#include "scene/scene.h"

namespace raykiln {

/// The cameras that a value of `--views` stands for: "sphere:N", "hemisphere:N", or a NeRF file.
class Views {
 public:
  /// Reads the file, if it names one.
  explicit Views(const std::string& choice);

  /// Empty unless they are a file's.
  const Path& file() const { return file_; }
  /// Of the file's pictures, if it says.
  std::optional<ivec2> size() const;
  /// For the scene's size, with its camera's aperture. Each has a name.
  std::vector<Camera> cameras(const Scene& scene) const;

 private:
  Path file_;
  std::vector<StoredPose> poses_;
  int count_ = 0;
  bool is_above_ = false;
};

/// Whether the user has given a size directly. Only that comes before the size of a file's views.
bool has_own_size(const SceneDescription& description);

}  // namespace raykiln
