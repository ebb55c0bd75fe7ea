#pragma once

#include <mutex>
#include <optional>
#include <set>

#include "io/model/image_set.h"
#include "io/model_file.h"

namespace raykiln {

/// A model while a reader fills it. `finish` does what every format needs afterwards.
class ModelBuilder {
 public:
  ModelBuilder(const Path& path, const ModelOptions& options)
      : finder(path, options.is_trusted, options.archive_folder),
        images(finder, options.max_texture_size),
        path_(path) {}

  Model model;  ///< Cameras need only the right direction: their targets are placed later.
  FileFinder finder;
  ImageSet images;

  const Path& path() const { return path_; }

  /// A mesh for objects to share, which may be filled later. Its indices must be in range. A rig
  /// needs only its lists, which the mesh's `sources` refer to.
  std::shared_ptr<Mesh> add_mesh() { return meshes_.emplace_back(std::make_shared<Mesh>()); }

  /// The index of the material for faces that name none.
  uint32_t default_material();

  /// Safe from any thread. A repeated message is kept once.
  void warn(std::string message);
  void warn_of_points_and_lines();

  /// Repairs meshes and materials, decodes images, adds tangents, poses rigs and makes names unique. Throws
  /// if there is no triangle.
  Model finish();

 private:
  void repair_geometry();
  void drop_unused_materials();
  void add_tangents();
  void pose_rigs();

  Path path_;
  std::vector<std::shared_ptr<Mesh>> meshes_;
  std::optional<uint32_t> default_material_;
  std::mutex warnings_mutex_;
  std::set<std::string> warnings_;
};

}  // namespace raykiln
