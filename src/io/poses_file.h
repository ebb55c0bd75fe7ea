#pragma once

#include <optional>

#include "core/files.h"
#include "scene/pinhole.h"
#include "scene/value.h"

// NeRF's transforms.json, with the keys that instant-ngp and Nerfstudio have added. docs/datasets.md lists
// them.
namespace raykiln {

/// The names of ids 1, 2 and so on.
struct IdTables {
  Words objects, materials;
};

/// One line of ASCII, such as {"1":"wall"}.
std::string id_table_json(const Words& names);

/// A frame as a file gives it.
struct StoredPose {
  std::string name;  ///< The stem of its picture's file, if it has one.
  dmat4 to_world{1};
  Pinhole lens;  ///< Where the file has no size, this is for an image of 1 by 1.
  bool has_size = false;
  double orthographic_height = 0;
};

std::vector<StoredPose> read_poses(const Path& file);

struct PosedImage {
  Camera camera;
  std::vector<Path> files;
  std::optional<int> frame;
};

/// `size` is that of the cameras' images, of which the files hold `extent` pixels from `corner` on.
void write_poses(const Path& file, const std::vector<PosedImage>& images, const IdTables& ids, ivec2 size,
                 ivec2 corner, ivec2 extent);

}  // namespace raykiln
