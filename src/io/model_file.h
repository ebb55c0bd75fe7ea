#pragma once

#include <optional>
#include <string>

#include "scene/model.h"

namespace raykiln {

struct ModelOptions {
  std::optional<std::string> scene;    ///< Which of a glTF file's scenes, by name or index.
  std::optional<std::string> variant;  ///< Which of its material variants, by name or index.
  /// For subdivision: meshes keep their polygons, and the parts of an OBJ file that share vertices are one.
  bool keeps_polygons = false;
  bool is_trusted = false;  ///< Whether it may refer to files anywhere. See FileFinder.
  std::optional<int> max_texture_size;

  std::optional<std::string> member;  ///< Which of an archive's models, by path or index.
  Path archive_folder;                ///< Where the archive that holds the model is unpacked, if one does.

  bool operator==(const ModelOptions&) const = default;
};

bool is_model_file(const Path& path);

/// Reads any supported model. Throws an Error that names the file and the cause, also when the file has
/// no triangles.
Model read_model(const Path& path, const ModelOptions& options = {});

}  // namespace raykiln
